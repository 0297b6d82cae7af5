#include "model/names/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/buffer.h"
#include "base/macros.h"
#include "base/text.h"

bool labels_next(const char **list, struct label *label) {
    const char *end = *list ? strchr(*list, '\n') : NULL;
    if (!end) return false;
    size_t length = SMALLER((size_t)(end - *list), (size_t)LABEL_MAX_BYTES);
    memcpy(label->text, *list, length);
    label->text[length] = '\0';
    *list = end + 1;
    return true;
}

bool labels_add(char list[LABELS_BYTES], const char *label) {
    size_t length = strlen(label);
    if (length == 0) return true;
    size_t count = 0;
    const char *end = list;
    for (struct label other; labels_next(&end, &other); count++) {
        if (text_equal_any_case(other.text, label)) return true;
    }
    size_t used = (size_t)(end - list);
    if (length > LABEL_MAX_BYTES || count == LABELS_MAX || used + length + 1 >= LABELS_BYTES)
        return false;
    snprintf(list + used, LABELS_BYTES - used, "%s\n", label);
    return true;
}

char *label_fold(const char *label) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)label);
    size_t size = strlen(label) + 1;
    return folded ? folded : memcpy(heap_new(size), label, size);
}

/* `seen` has folded labels, with a line break before and after each. Returns false if this one was
 * there already. */
static bool note_as_seen(struct buffer *seen, const char *label) {
    size_t old_size = seen->size;
    char *folded = label_fold(label);
    buffer_printf(seen, "%s\n", folded);
    free(folded);
    return !memmem(seen->bytes, old_size, seen->bytes + old_size - 1, seen->size - old_size + 1);
}

const char *labels_without(struct arena *a, const char *from, const char *unwanted) {
    struct buffer seen = {0};
    buffer_add_text(&seen, "\n");
    for (struct label label; labels_next(&unwanted, &label);) note_as_seen(&seen, label.text);
    char list[LABELS_BYTES] = "";
    size_t used = 0;
    for (struct label label; used < sizeof list && labels_next(&from, &label);) {
        if (note_as_seen(&seen, label.text))
            used += (size_t)snprintf(list + used, sizeof list - used, "%s\n", label.text);
    }
    buffer_release(&seen);
    return arena_text(a, list);
}

void labels_drop_repeats(char list[LABELS_BYTES]) {
    struct arena a = {0};
    text_copy(list, LABELS_BYTES, labels_without(&a, list, NULL));
    arena_release(&a);
}
