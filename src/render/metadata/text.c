#include "render/metadata/text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

enum encoding { WINDOWS_1252, UTF16_BIG, UTF16_LITTLE, ENCODING_COUNT };

static iconv_t converters[ENCODING_COUNT];

void line_prepare(void) {
    static const char *const names[ENCODING_COUNT] = {"CP1252", "UTF-16BE", "UTF-16LE"};
    for (size_t i = 0; i < ENCODING_COUNT; i++) {
        if (!converters[i]) converters[i] = iconv_open("UTF-8", names[i]);
    }
}

/* A line that is being collected. It has space for more than a finished line, so a character that
 * is cut in two at the end of the draft is dropped when the line is cut to length. */
struct draft {
    size_t size;
    char text[CAPTION_BYTES + 8];
    bool is_after_return;
};

/* Appends UTF-8, with a line feed for each CR, LF or CR LF, and one space for each run of spaces
 * and other ASCII control characters. Returns false once it meets a NUL or the draft is full. */
static bool append(struct draft *draft, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\0' || draft->size == sizeof draft->text - 1) return false;
        bool ends_line_again = text[i] == '\n' && draft->is_after_return;
        draft->is_after_return = text[i] == '\r';
        if (ends_line_again) continue;
        if (text[i] == '\r' || text[i] == '\n') {
            if (draft->size > 0) draft->text[draft->size++] = '\n';
        } else if ((uint8_t)text[i] > ' ') {
            draft->text[draft->size++] = text[i];
        } else if (draft->size > 0 && draft->text[draft->size - 1] != ' ') {
            draft->text[draft->size++] = ' ';
        }
    }
    return true;
}

static void copy_repaired(char *to, size_t capacity, const char *text) {
    struct arena arena = {0};
    const char *after_byte_order_mark = text_after(text, BYTE_ORDER_MARK);
    if (after_byte_order_mark) text = after_byte_order_mark;
    text_copy(to, capacity, text_trim(text_repair(&arena, text, capacity - 1)));
    arena_release(&arena);
}

/* Each line is repaired by itself, since text_repair takes a line feed for a flaw. */
static struct line finish(struct draft *draft) {
    char joined[2 * CAPTION_BYTES];
    size_t size = 0;
    for (char *rest = draft->text; rest && size < CAPTION_BYTES;) {
        copy_repaired(joined + size, CAPTION_BYTES, strsep(&rest, "\n"));
        size += strlen(joined + size);
        joined[size++] = '\n';
    }
    size = SMALLER(size - 1, CAPTION_BYTES - 1);
    while (size > 0 && (joined[size] & 0xc0) == 0x80) size--; /* in the middle of a character */
    joined[size] = '\0';

    struct line line = {0};
    TEXT_COPY(line.text, text_trim(joined));
    return line;
}

/* A code unit that is not valid, such as half of a surrogate pair, becomes U+FFFD. */
static struct line convert(enum encoding encoding, const void *bytes, size_t size) {
    line_prepare();
    if ((intptr_t)converters[encoding] == -1) return (struct line){0};

    size_t unit_bytes = encoding == WINDOWS_1252 ? 1 : 2;
    size -= size % unit_bytes;
    struct draft draft = {0};
    for (char *from = (char *)bytes; size > 0;) {
        char piece[CAPTION_BYTES];
        char *to = piece;
        size_t space = sizeof piece;
        size_t result = iconv(converters[encoding], &from, &size, &to, &space);
        bool stopped_at_invalid = result == (size_t)-1 && errno != E2BIG;
        if (!append(&draft, piece, sizeof piece - space)) break;
        if (stopped_at_invalid) {
            append(&draft, REPLACEMENT_CHARACTER, strlen(REPLACEMENT_CHARACTER));
            from += unit_bytes;
            size -= unit_bytes;
        }
    }
    return finish(&draft);
}

/* Text in Windows-1252 hardly ever holds a valid multi-byte sequence, while UTF-8 may have a flaw,
 * as when a camera cuts it in the middle of a character. So a text counts as UTF-8 unless its runs
 * of invalid bytes outnumber its valid multi-byte characters. */
static bool is_mostly_utf8(const uint8_t *bytes, size_t size) {
    size_t characters = 0;
    size_t flaws = 0;
    bool is_in_flaw = false;
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(size - at), &code);
        if (length > 1) characters++;
        if (length < 0 && !is_in_flaw) flaws++;
        is_in_flaw = length < 0;
        at += is_in_flaw ? 1 : (size_t)length;
    }
    return flaws <= characters;
}

struct line line_from_bytes(const void *bytes, size_t size) {
    size = strnlen(bytes, size);
    if (!is_mostly_utf8(bytes, size)) return convert(WINDOWS_1252, bytes, size);
    struct draft draft = {0};
    append(&draft, bytes, size);
    return finish(&draft);
}

struct line line_from_utf16(const uint8_t *bytes, size_t size, enum order order) {
    bool has_opposite_mark = size >= 2 && get_number(bytes, 2, order) == 0xfffe;
    if (has_opposite_mark) order = order == ORDER_BIG ? ORDER_LITTLE : ORDER_BIG;
    return convert(order == ORDER_BIG ? UTF16_BIG : UTF16_LITTLE, bytes, size);
}

void line_copy(char *to, size_t capacity, const char *text) {
    struct line line = line_from_bytes(text, strlen(text));
    for (char *at = line.text; (at = strchr(at, '\n'));) *at = ' ';
    struct draft draft = {0};
    append(&draft, line.text, sizeof line.text);
    copy_repaired(to, capacity, draft.text);
}
