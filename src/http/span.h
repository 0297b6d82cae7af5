/* A span points at bytes that it does not own. These functions cut spans up for the parsers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct span {
    const char *bytes;
    size_t size;
};

struct span span_of(const char *text); /* NULL is empty. */
struct span span_trim(struct span s);  /* Without spaces and tabs at either end. */

/* Each removes the start of `rest` and returns it. */
struct span span_take(struct span *rest, size_t size);     /* Or all, if there is less. */
struct span span_until(struct span *rest, char separator); /* Trimmed; drops the separator. */

bool span_is(struct span s, const char *text);
bool span_is_any_case(struct span s, const char *text);
size_t span_token_size(struct span s); /* The length of the HTTP token at its start. */
