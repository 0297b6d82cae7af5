/* The tokens by which the search index finds a photo's tags and people. Private to store/. */
#pragma once

#include "base/buffer.h"

enum label_kind { LABEL_TAG = 'l', LABEL_PERSON = 'n' };

/* Appends a space and the token of exactly that name, whatever its case. */
void search_add_label_token(struct buffer *tokens, enum label_kind kind, const char *name);

/* Appends the tokens for a list of model/names/labels.h, which may be NULL. The tag
 * Travel/Portugal/Porto is also found as Travel/Portugal, and by the name of each level. */
void search_add_label_tokens(struct buffer *tokens, enum label_kind kind, const char *list);
