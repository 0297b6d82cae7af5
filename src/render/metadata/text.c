#include "render/metadata/text.h"

#include <string.h>

#include "base/text.h"

static bool looks_like_utf8(const uint8_t *bytes, size_t size) {
    size_t at = 0;
    while (at < size && bytes[at] < 0x80) at++;
    if (at == size) return true;
    size_t length = 2 + (size_t)(bytes[at] >= 0xe0) + (size_t)(bytes[at] >= 0xf0);
    if (bytes[at] < 0xc2 || length > size - at) return false;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[at + i] & 0xc0) != 0x80) return false;
    }
    return true;
}

/* Longer than a line, so that a character which is cut short here never reaches one. */
struct draft {
    size_t size;
    char text[CAPTION_BYTES + 8];
};

static void add_byte(struct draft *draft, uint32_t byte) {
    if (byte < ' ') byte = ' ';
    bool is_needless = byte == ' ' && (draft->size == 0 || draft->text[draft->size - 1] == ' ');
    if (!is_needless && draft->size < sizeof draft->text - 1) {
        draft->text[draft->size++] = (char)byte;
    }
}

static void add_character(struct draft *draft, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    add_byte(draft, leads[more] | code >> 6 * more);
    while (more-- > 0) add_byte(draft, 0x80 | (code >> 6 * more & 0x3f));
}

static void copy_repaired(char *to, size_t capacity, const char *text) {
    struct arena arena = {0};
    const char *after_byte_order_mark = text_after(text, "\xef\xbb\xbf");
    if (after_byte_order_mark) text = after_byte_order_mark;
    text_copy(to, capacity, text_trim(text_repair(&arena, text, capacity - 1)));
    arena_release(&arena);
}

static struct line finish(const struct draft *draft) {
    struct line line = {0};
    copy_repaired(line.text, sizeof line.text, draft->text);
    return line;
}

static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t unlike_latin_1[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    return byte >= 0x80 && byte < 0xa0 ? unlike_latin_1[byte - 0x80] : byte;
}

struct line line_from_bytes(const void *bytes, size_t size) {
    const uint8_t *from = bytes;
    size = strnlen(bytes, size);
    bool is_utf8 = looks_like_utf8(from, size);
    struct draft draft = {0};
    for (size_t i = 0; i < size; i++) {
        if (is_utf8) {
            add_byte(&draft, from[i]);
        } else {
            add_character(&draft, from_windows_1252(from[i]));
        }
    }
    return finish(&draft);
}

struct line line_from_utf16(const uint8_t *bytes, size_t size, enum order order) {
    if (size >= 2 && get_number(bytes, 2, order) == 0xfffe)
        order = order == ORDER_BIG ? ORDER_LITTLE : ORDER_BIG;
    struct draft draft = {0};
    for (size_t at = 0; at + 2 <= size; at += 2) {
        uint32_t code = (uint32_t)get_number(bytes + at, 2, order);
        uint32_t next = at + 4 <= size ? (uint32_t)get_number(bytes + at + 2, 2, order) : 0;
        if (code == 0) break;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        add_character(&draft, (code & ~0x7ffU) == 0xd800 ? 0xfffd : code); /* half a pair */
    }
    return finish(&draft);
}

void line_copy(char *to, size_t capacity, const char *text) {
    copy_repaired(to, capacity, line_from_bytes(text, strlen(text)).text);
}
