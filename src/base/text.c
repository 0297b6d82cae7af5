#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool text_equal(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool text_equal_any_case(const char *a, const char *b) {
    return a && b && strcasecmp(a, b) == 0;
}

const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

size_t text_hash(const char *text) {
    size_t hash = 0;
    for (; *text; text++) hash = hash * 31 + (unsigned char)*text;
    return hash;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

void text_copy(char *to, size_t capacity, const char *from) {
    size_t length = from ? strnlen(from, capacity - 1) : 0;
    if (length > 0) memmove(to, from, length);
    to[length] = '\0';
}

int text_index(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(text, names[i])) return (int)i;
    }
    return -1;
}

char *text_lower(char *text) {
    for (char *at = text; *at; at++) {
        if (*at >= 'A' && *at <= 'Z') *at = (char)(*at - 'A' + 'a');
    }
    return text;
}

char *text_trim(char *text) {
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    size_t length = strlen(text);
    while (length > 0 && strchr(space, text[length - 1])) length--;
    text[length] = '\0';
    return text;
}

size_t text_distance(const char *a, const char *b) {
    size_t row[65];
    size_t a_length = strnlen(a, COUNT(row) - 1);
    size_t b_length = strnlen(b, COUNT(row) - 1);
    for (size_t j = 0; j < COUNT(row); j++) row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t replaced = diagonal + (a[i] != b[j]);
            size_t added_or_dropped = SMALLER(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = SMALLER(replaced, added_or_dropped);
        }
    }
    return row[b_length];
}

bool text_to_count(const char *text, int64_t *count) {
    if (!text || !*text) return false;
    int64_t value = 0;
    for (; *text; text++) {
        if (*text < '0' || *text > '9' || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *text - '0', &value)) {
            return false;
        }
    }
    *count = value;
    return true;
}

static const char hex_digits[] = "0123456789abcdef";

void text_to_hex(char *hex, const void *bytes, size_t size) {
    const uint8_t *from = bytes;
    for (size_t i = 0; i < size; i++) {
        *hex++ = hex_digits[from[i] >> 4];
        *hex++ = hex_digits[from[i] & 15];
    }
    *hex = '\0';
}

bool text_is_hex(const char *text, size_t digits) {
    return text && strspn(text, hex_digits) == digits && text[digits] == '\0';
}

/* The length of the well-formed character at `at`, or 0. */
static size_t decode_utf8(const uint8_t *at, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = at[0];
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xc0 || at[0] >= 0xf8) return 0;

    size_t length = 2 + (size_t)(at[0] >= 0xe0) + (size_t)(at[0] >= 0xf0);
    *code &= 0xffU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

static bool is_harmless(uint32_t code) {
    bool is_control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !is_control && !reorders;
}

char *text_repair(struct arena *a, const char *text, size_t max_bytes) {
    static const char replacement[] = "\xef\xbf\xbd";
    char *repaired = arena_new(a, SMALLER(strlen(text) * 3, max_bytes) + 1);
    size_t size = 0;
    while (*text) {
        uint32_t code = 0;
        size_t length = decode_utf8((const uint8_t *)text, &code);
        bool keep = length > 0 && is_harmless(code);
        size_t written = keep ? length : sizeof replacement - 1;
        if (size + written > max_bytes) break;
        memcpy(repaired + size, keep ? text : replacement, written);
        size += written;
        text += LARGER(length, 1);
    }
    return repaired;
}

struct size_text text_of_size(int64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1023.95 && unit + 1 < COUNT(units); unit++) value /= 1024; /* no "1024.0" */

    struct size_text size;
    int decimals = value == (double)(int64_t)value ? 0 : 1;
    snprintf(size.text, sizeof size.text, "%.*f %s", decimals, value,
             bytes == 1 ? "byte" : units[unit]);
    return size;
}
