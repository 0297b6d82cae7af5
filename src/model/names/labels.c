#include "model/names/labels.h"

#include <stdio.h>
#include <string.h>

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

static bool has_label(const char *list, const char *label) {
    for (struct label other; labels_next(&list, &other);) {
        if (text_equal_any_case(other.text, label)) return true;
    }
    return false;
}

void labels_copy_without(char list[LABELS_BYTES], const char *from, const char *unwanted) {
    size_t used = 0;
    for (struct label label; used < LABELS_BYTES && labels_next(&from, &label);) {
        if (!has_label(unwanted, label.text))
            used += (size_t)snprintf(list + used, LABELS_BYTES - used, "%s\n", label.text);
    }
}
