/* The names of the towns in which the library's photos were taken. A photo's terms hold only its
 * town's id, so the hundreds of names that a town can have are indexed once. */
#pragma once

#include "model/places/gazetteer.h"
#include "store/db/db.h"

/* Indexes the names of the town, of its region and of its country, unless they are there. */
MUST_USE bool towns_add(struct db *db, uint32_t id, struct err *e);
MUST_USE bool towns_has(struct db *db, uint32_t id, bool *has, struct err *e);

/* In ascending order, in the step's arena. */
struct town_ids {
    uint32_t *items;
    size_t count;
};
bool town_ids_has(const struct town_ids *ids, uint32_t id);

/* Both of these take words that are folded by model/words.h. The first looks for one word among
 * those of the names that are shown. The second looks for a whole name in any language, since the
 * single words of such names, like "City of Light", would find too much. */
MUST_USE bool towns_find_word(struct db *db, const char *word, bool is_prefix, struct town_ids *ids,
                              struct err *e);
MUST_USE bool towns_find_name(struct db *db, const char *words, bool is_prefix,
                              struct town_ids *ids, struct err *e);
