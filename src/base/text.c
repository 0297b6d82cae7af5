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
