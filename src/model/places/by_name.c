/* Finds places by their ids and names. A search reads all the keys, which takes a few milliseconds
 * and needs no index. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "model/places/table.h"
#include "model/words.h"

/* A match ranks by the town's population, times these. */
#define WEIGHT_OF_WHOLE_NAME 50
#define WEIGHT_OF_OWN_NAME 10

#define WORDS_MAX 8 /* that are tried as the name of a region or a country */

static const char *keys_start(const struct entry *entry) {
    return (const char *)section_start(SECTION_KEYS) + entry->keys;
}

/* Points at the line break after the entry's last key. */
static const char *keys_end(const struct entry *entry) {
    if (entry < entry_at(entry_count() - 1)) return keys_start(entry + 1);
    return (const char *)section_start(SECTION_KEYS) + section_size(SECTION_KEYS) - 1;
}

static int compare_id(const void *id, const void *entry) {
    uint32_t wanted = *(const uint32_t *)id;
    uint32_t its = ((const struct entry *)entry)->id;
    return (wanted > its) - (wanted < its);
}

static const struct entry *find_id(uint32_t id) {
    return bsearch(&id, entry_at(0), entry_count(), sizeof(struct entry), compare_id);
}

static const struct entry *parent_of(const struct entry *entry) {
    return entry->parent == NO_ENTRY ? NULL : entry_at(entry->parent);
}

bool gazetteer_find_id(uint32_t id, struct named_place *found) {
    const struct entry *entry = find_id(id);
    *found = entry ? entry_to_named_place(entry) : (struct named_place){0};
    return entry != NULL;
}

void gazetteer_add_names(struct buffer *names, uint32_t id) {
    for (const struct entry *entry = find_id(id); entry; entry = parent_of(entry)) {
        buffer_add(names, keys_start(entry) + 1, (size_t)(keys_end(entry) - keys_start(entry)));
    }
}

/* Spells the text as the table's keys are: a line break, and then words with a space between. */
static void add_key(struct buffer *key, const char *text) {
    struct buffer words = {0};
    words_add(&words, text);
    buffer_add_text(key, "\n");
    for (size_t i = 0; i + 1 < words.size; i++) {
        if (words.bytes[i] != ' ')
            buffer_add(key, words.bytes[i] == ',' ? " " : words.bytes + i, 1);
    }
    buffer_release(&words);
}

static const char *find_key(const char *from, const char *end, const char *key) {
    return memmem(from, (size_t)(end - from), key, strlen(key));
}

static bool lies_in(const struct entry *town, const char *area_key) {
    for (const struct entry *area = parent_of(town); area; area = parent_of(area)) {
        if (find_key(keys_start(area), keys_end(area), area_key)) return true;
    }
    return false;
}

static double score_of(const struct entry *town, const char *key) {
    const char *end = keys_end(town);
    int best = 0;
    for (const char *at = keys_start(town); (at = find_key(at, end, key)); at++) {
        int weight = (at[strlen(key)] == '\n' ? WEIGHT_OF_WHOLE_NAME : 1) *
                     (at == keys_start(town) ? WEIGHT_OF_OWN_NAME : 1);
        best = LARGER(best, weight);
    }
    return best * (spot_at(town->spot)->population + 1.0);
}

/* `area_key` may be NULL. */
static void rank_towns(struct ranking *ranking, const char *key, const char *area_key) {
    const struct entry *entry = entry_at(0);
    const char *end = keys_end(entry_at(entry_count() - 1));
    for (const char *at = keys_start(entry); (at = find_key(at, end, key)); at = keys_end(entry)) {
        while (keys_end(entry) <= at) entry++;
        if (entry->kind == ENTRY_TOWN && (!area_key || lies_in(entry, area_key)))
            ranking_add(ranking, entry, score_of(entry, key));
    }
}

/* The largest towns of the regions and countries that have exactly that name. An entry
 * comes before its parent, so they are read backwards. */
static void rank_towns_of_areas(struct ranking *ranking, struct buffer *key) {
    buffer_add_text(key, "\n");
    bool *is_named = heap_new(entry_count() * sizeof *is_named);
    for (size_t i = entry_count(); i-- > 0;) {
        const struct entry *entry = entry_at(i);
        is_named[i] = entry->parent != NO_ENTRY && is_named[entry->parent];
        if (entry->kind != ENTRY_TOWN) {
            is_named[i] |= find_key(keys_start(entry), keys_end(entry) + 1, key->bytes) != NULL;
        } else if (is_named[i]) {
            double people = spot_at(entry->spot)->population;
            ranking_add(ranking, entry, people * WEIGHT_OF_WHOLE_NAME);
        }
    }
    free(is_named);
    key->bytes[--key->size] = '\0';
}

size_t gazetteer_search(const char *typed, struct named_place *found, size_t most) {
    struct ranking ranking = {.most = most};
    struct buffer key = {0};
    add_key(&key, typed);
    if (key.size > 1) {
        rank_towns(&ranking, key.bytes, NULL);
        rank_towns_of_areas(&ranking, &key);
    }

    /* If the whole text names nothing, more and more of its last words are taken as the area. */
    char *space = key.bytes + key.size;
    for (int words = 0; ranking.count == 0 && words < WORDS_MAX; words++) {
        space = memrchr(key.bytes, ' ', (size_t)(space - key.bytes));
        if (!space) break;
        struct buffer area_key = {0};
        buffer_printf(&area_key, "\n%s", space + 1);
        *space = '\0';
        rank_towns(&ranking, key.bytes, area_key.bytes);
        *space = ' ';
        buffer_release(&area_key);
    }
    buffer_release(&key);
    return ranking_to_named_places(&ranking, found);
}
