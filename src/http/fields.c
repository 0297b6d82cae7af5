#include "http/fields.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "http/span.h"

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static bool starts_with_escape(const char *text, size_t length) {
    return length >= 3 && text[0] == '%' && isxdigit((unsigned char)text[1]) &&
           isxdigit((unsigned char)text[2]);
}

char *http_decode(struct arena *a, const char *text, size_t length, bool plus_is_space) {
    char *decoded = arena_new(a, length + 1); /* U+FFFD is no longer than %00 */
    char *end = decoded;
    for (size_t i = 0; i < length; i++) {
        if (starts_with_escape(text + i, length - i)) {
            char byte = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            end = stpcpy(end, byte ? (char[]){byte, '\0'} : REPLACEMENT_CHARACTER);
            i += 2;
        } else if (plus_is_space && text[i] == '+') {
            *end++ = ' ';
        } else {
            *end++ = text[i];
        }
    }
    return decoded;
}

char *http_encode(struct arena *a, const char *text) {
    char *encoded = arena_new(a, 3 * strlen(text) + 1);
    for (char *end = encoded; *text; text++) {
        if (isalnum((unsigned char)*text) || strchr("-._~", *text))
            *end++ = *text;
        else
            end += sprintf(end, "%%%02X", (unsigned char)*text);
    }
    return encoded;
}

static bool decodes_to(struct span encoded, const char *text) {
    struct arena scratch = {0};
    bool is_equal = strcmp(http_decode(&scratch, encoded.bytes, encoded.size, true), text) == 0;
    arena_release(&scratch);
    return is_equal;
}

char *http_query_value(struct arena *a, const char *query, const char *name) {
    for (struct span rest = span_of(query); rest.size > 0;) {
        struct span pair = span_until(&rest, '&');
        if (decodes_to(span_until(&pair, '='), name))
            return http_decode(a, pair.bytes, pair.size, true);
    }
    return NULL;
}

char *http_cookie(struct arena *a, const char *header, const char *name) {
    for (struct span rest = span_of(header); rest.size > 0;) {
        struct span pair = span_until(&rest, ';');
        if (!memchr(pair.bytes, '=', pair.size) || !span_is(span_until(&pair, '='), name)) continue;

        struct span value = span_trim(pair);
        if (value.size >= 2 && value.bytes[0] == '"' && value.bytes[value.size - 1] == '"')
            return arena_copy(a, value.bytes + 1, value.size - 2);
        return arena_copy(a, value.bytes, value.size);
    }
    return NULL;
}

bool http_is_media_type(const char *header, const char *type) {
    struct span rest = span_of(header);
    return span_is_any_case(span_until(&rest, ';'), type);
}

static bool has_weight(struct span parameters) {
    while (parameters.size > 0) {
        struct span pair = span_until(&parameters, ';');
        if (!span_is_any_case(span_until(&pair, '='), "q")) continue;
        for (size_t i = 0; i < pair.size; i++)
            if (pair.bytes[i] >= '1' && pair.bytes[i] <= '9') return true;
        return false;
    }
    return true;
}

bool http_accepts_coding(const char *header, const char *coding) {
    for (struct span rest = span_of(header); rest.size > 0;) {
        struct span item = span_until(&rest, ',');
        if (span_is_any_case(span_until(&item, ';'), coding)) return has_weight(item);
    }
    return false;
}

/* Replaces each non-ASCII character with an underscore. Quotes, backslashes and percent signs are
 * replaced too, because clients disagree on what they mean. */
static char *ascii_fallback(struct arena *a, const char *filename) {
    char *plain = arena_new(a, strlen(filename) + 1);
    for (char *end = plain; *filename; filename++) {
        unsigned char byte = (unsigned char)*filename;
        bool continues_character = (byte & 0xC0) == 0x80;
        if (isprint(byte) && !strchr("\"\\%", byte))
            *end++ = *filename;
        else if (!continues_character)
            *end++ = '_';
    }
    return plain;
}

char *http_disposition(struct arena *a, const char *kind, const char *filename) {
    return arena_printf(a, "%s; filename=\"%s\"; filename*=UTF-8''%s", kind,
                        ascii_fallback(a, filename), http_encode(a, filename));
}

char *http_decode_base64(struct arena *a, const char *text, size_t *size) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '=') length--;
    if (strspn(text, BASE64_DIGITS) != length) return NULL; /* libsodium takes bytes above 127 */
    char *bytes = arena_new(a, length + 1);
    int result = sodium_base642bin((unsigned char *)bytes, length, text, length, NULL, size, NULL,
                                   sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    return result == 0 ? bytes : NULL;
}

char *http_basic_password(struct arena *a, const char *header) {
    size_t size = 0;
    if (!header || strncasecmp(header, "Basic ", 6) != 0) return NULL;
    char *pair = http_decode_base64(a, header + 6 + strspn(header + 6, " "), &size);
    char *colon = pair && strlen(pair) == size ? strrchr(pair, ':') : NULL;
    return colon ? colon + 1 : NULL;
}
