/* A label is one of a photo's tags or people. A list of labels is one text, with a line break after
 * each label. The levels of a nested tag are joined by slashes, as in "Travel/Portugal". */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

#define LABEL_MAX_BYTES 500
#define LABELS_MAX 500    /* in one list */
#define LABELS_BYTES 8192 /* of one list, with its NUL */

struct label {
    char text[LABEL_MAX_BYTES + 1];
};

/* Takes the first label off *list, which may be NULL. Returns false if there is none. */
bool labels_next(const char **list, struct label *label);

/* Appends one line of text to the list, unless it is empty or the list has it already in any ASCII
 * case. Returns false if the label is too long, or the list is full. Folding the whole list for
 * each label would be slow, so call labels_drop_repeats once the list is complete. */
bool labels_add(char list[LABELS_BYTES], const char *label);
void labels_drop_repeats(char list[LABELS_BYTES]);

/* Labels that differ only in case or in their Unicode form are the same label, and fold to the same
 * text. The caller frees it. */
char *label_fold(const char *label);

/* The labels of `from` that `unwanted` does not have, each once. Both lists may be NULL. */
const char *labels_without(struct arena *a, const char *from, const char *unwanted);
