/* The index of the text that was read from pictures and documents. A text can have thousands of
 * words and changes seldom, so it is kept apart from a photo's terms, in an FTS5 table. Private to
 * store/search/. */
#pragma once

#include "store/db/db.h"
#include "store/search/key_set.h"

/* Indexes the texts that triggers have noted in search_stale_texts. */
MUST_USE bool texts_refresh(struct db *db, struct err *e);

/* Both look for the photos in that range of keys whose text is not the one in the index. The second
 * notes them as stale. */
MUST_USE bool texts_differ(struct db *db, int64_t first_key, int64_t end_key, bool *differ,
                           struct err *e);
MUST_USE bool texts_note_differing(struct db *db, int64_t first_key, int64_t end_key,
                                   struct err *e);

/* Adds the photos whose text has the word, which is folded by model/words.h. */
MUST_USE bool texts_match(struct db *db, const char *word, bool is_prefix,
                          struct library_set *photos, struct err *e);
