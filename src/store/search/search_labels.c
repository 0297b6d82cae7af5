#include "store/search/search_labels.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/digest.h"
#include "model/names/labels.h"

#define TOKEN_DIGITS 16

/* A name may hold any character, and a token may not, so the token is a hash. */
void search_add_label_token(struct buffer *tokens, enum label_kind kind, const char *name) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    const char *text = folded ? folded : name;
    buffer_printf(tokens, " _%c%.*s", kind, TOKEN_DIGITS, sha256_of(text, strlen(text)).hex);
    free(folded);
}

static void add_outer_levels(struct buffer *tokens, char *tag) {
    for (char *slash; (slash = strrchr(tag, '/'));) {
        *slash = '\0';
        search_add_label_token(tokens, LABEL_TAG, slash + 1);
        search_add_label_token(tokens, LABEL_TAG, tag);
    }
}

void search_add_label_tokens(struct buffer *tokens, enum label_kind kind, const char *list) {
    for (struct label label; labels_next(&list, &label);) {
        search_add_label_token(tokens, kind, label.text);
        if (kind == LABEL_TAG) add_outer_levels(tokens, label.text);
    }
}
