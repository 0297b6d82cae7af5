#include "http/part_head.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "http/fields.h"

/* Whether `rest` is what follows a value: nothing, or another parameter. */
static bool follows_value(struct span rest) {
    if (span_until(&rest, ';').size > 0) return false;
    rest = span_trim(rest);
    span_take(&rest, span_token_size(rest));
    return rest.size == 0 || rest.bytes[0] == '=';
}

/* Current clients do not escape a backslash, so a name may end in one. Older ones write \" for a
 * quote. So \" counts as an escaped quote only where the value cannot end. */
static char *take_quoted(struct arena *a, struct span *rest) {
    char *value = arena_new(a, rest->size);
    size_t size = 0;
    span_take(rest, 1);
    while (rest->size > 0) {
        char c = span_take(rest, 1).bytes[0];
        if (c != '"')
            value[size++] = c;
        else if (size > 0 && value[size - 1] == '\\' && !follows_value(*rest))
            value[size - 1] = '"';
        else
            break;
    }
    span_until(rest, ';');
    return value;
}

static char *take_value(struct arena *a, struct span *rest) {
    *rest = span_trim(*rest);
    if (rest->size > 0 && rest->bytes[0] == '"') return take_quoted(a, rest);
    struct span value = span_until(rest, ';');
    return arena_copy(a, value.bytes, value.size);
}

char *part_parameter(struct arena *a, const char *header, const char *name) {
    char *found = NULL;
    for (struct span rest = span_of(header); rest.size > 0 && !found;) {
        struct span key = span_trim(span_take(&rest, strcspn(rest.bytes, "=;")));
        if (!span_is(span_take(&rest, 1), "=")) continue;

        struct arena scratch = {0};
        const char *value = take_value(&scratch, &rest);
        if (span_is_any_case(key, name)) found = arena_text(a, value);
        arena_release(&scratch);
    }
    return found;
}

/* Browsers and curl encode these three and leave every other percent sign alone. */
static char *undo_form_escapes(char *text) {
    static const char *const escapes[] = {"%22", "%0D", "%0A"};
    static const char meanings[] = "\"\r\n";
    if (!text) return NULL;

    char *end = text;
    for (const char *at = text; *at; at++) {
        char c = *at;
        for (size_t i = 0; i < COUNT(escapes) && c == '%'; i++) {
            if (!text_after(at, escapes[i])) continue;
            c = meanings[i];
            at += 2;
        }
        *end++ = c;
    }
    *end = '\0';
    return text;
}

static const char *filename_of(struct arena *a, const char *disposition) {
    const char *plain = undo_form_escapes(part_parameter(a, disposition, "filename"));
    struct span extended = span_of(part_parameter(a, disposition, "filename*"));
    struct span charset = span_until(&extended, '\'');
    span_until(&extended, '\''); /* the language */
    if (extended.size > 0 && (!plain || span_is_any_case(charset, "UTF-8")))
        return http_decode(a, extended.bytes, extended.size, false);

    /* A browser sends an empty name for a file input in which nothing was chosen. */
    return plain && *plain ? plain : NULL;
}

/* Mail libraries fold long headers, and some clients build their forms with one. */
static char *unfolded(struct arena *a, struct span head) {
    char *text = arena_copy(a, head.bytes, head.size);
    for (char *end = text; (end = strstr(end, "\r\n")); end += 2)
        if (isblank((unsigned char)end[2])) end[0] = end[1] = ' ';
    return text;
}

static bool leaves_bytes_alone(struct span encoding) {
    return span_is_any_case(encoding, "binary") || span_is_any_case(encoding, "8bit") ||
           span_is_any_case(encoding, "7bit");
}

bool part_head_parse(struct arena *a, struct span head, struct multipart_part *part,
                     struct err *e) {
    if (memchr(head.bytes, '\0', head.size))
        return fail(e, ERR_INVALID, "The headers of a form part hold a NUL byte.");

    const char *disposition = NULL;
    *part = (struct multipart_part){0};
    for (char *line = unfolded(a, head), *end; (end = strstr(line, "\r\n")); line = end + 2) {
        *end = '\0';
        if (!strchr(line, ':'))
            return fail(e, ERR_INVALID, "A header of a form part has no colon.");
        struct span value = span_of(line);
        struct span name = span_until(&value, ':');
        value = span_trim(value);

        if (span_is_any_case(name, "Content-Disposition"))
            disposition = arena_copy(a, value.bytes, value.size);
        if (span_is_any_case(name, "Content-Type"))
            part->content_type = arena_copy(a, value.bytes, value.size);
        if (span_is_any_case(name, "Content-Transfer-Encoding") && !leaves_bytes_alone(value))
            return fail(e, ERR_INVALID,
                        "A form part has a Content-Transfer-Encoding. Send its bytes as they are.");
    }

    const char *name = undo_form_escapes(part_parameter(a, disposition, "name"));
    part->name = name ? name : "";
    part->filename = filename_of(a, disposition);
    return true;
}
