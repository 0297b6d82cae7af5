/* Small, locale-free helpers for strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

bool text_equal(const char *a, const char *b);                /* NULL equals nothing. */
bool text_equal_any_case(const char *a, const char *b);       /* NULL equals nothing. */
const char *text_after(const char *text, const char *prefix); /* NULL without that prefix. */
bool text_ends_with(const char *text, const char *suffix);
size_t text_hash(const char *text); /* Fast, but an attacker can make it collide. */

/* Copies as much as fits and always terminates. */
void text_copy(char *to, size_t capacity, const char *from);
#define TEXT_COPY(array, from) text_copy(array, sizeof(array), from)

/* The position of `text` among `names`, which may have NULL gaps, or -1. */
int text_index(const char *text, const char *const *names, size_t count);

char *text_lower(char *text); /* ASCII, in place. */
char *text_trim(char *text);  /* Cuts white space off both ends, in place. */

bool text_is_blank(const char *text); /* Whether it has only white space, Unicode's included. */

/* The edit distance, for "did you mean". Only the first 64 bytes of each text count. */
size_t text_distance(const char *a, const char *b);

/* Accepts decimal digits alone: no sign, no space, no overflow. */
MUST_USE bool text_to_count(const char *text, int64_t *count);

/* Writes 2 * size lower-case digits and a NUL. */
void text_to_hex(char *hex, const void *bytes, size_t size);
bool text_is_hex(const char *text, size_t digits); /* Exactly that many, in lower case. */

/* Makes any bytes safe to store and show: malformed UTF-8, control characters and the marks that
 * reorder text each become U+FFFD. The result is cut between characters to at most max_bytes. */
char *text_repair(struct arena *a, const char *text, size_t max_bytes);

/* A size for people to read, such as "25 MiB", "1.5 GiB" or "12 bytes". */
struct size_text {
    char text[24];
};
struct size_text text_of_size(int64_t bytes);
