#include "store/search/towns.h"

#include <stdlib.h>
#include <string.h>

#include "model/words.h"
#include "store/db/query.h"

/* Makes one token of all the words, with a mark that sets it apart from a single word. */
static void add_whole_name(struct buffer *tokens, const char *words) {
    buffer_add_text(tokens, " _");
    for (; words && *words; words++) {
        if (!strchr(" ,", *words)) buffer_add(tokens, words, 1);
    }
}

static void add_tokens(struct buffer *tokens, const struct named_place *town) {
    const char *shown[] = {town->name, town->region, town->country};
    for (size_t i = 0; i < COUNT(shown); i++) {
        if (shown[i]) words_add_for_index(tokens, shown[i]);
    }
    struct buffer names = {0};
    gazetteer_add_names(&names, town->id);
    for (char *rest = names.bytes, *name; (name = strsep(&rest, "\n"));) {
        struct buffer words = {0};
        words_add(&words, name);
        add_whole_name(tokens, words.bytes);
        buffer_release(&words);
    }
    buffer_release(&names);
}

bool towns_has(struct db *db, uint32_t id, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM search_towns WHERE rowid = ?", INT(id)), has, e);
}

bool towns_add(struct db *db, uint32_t id, struct err *e) {
    struct named_place town;
    bool exists = false;
    if (!towns_has(db, id, &exists, e)) return false;
    if (exists || !gazetteer_find_id(id, &town)) return true;

    struct buffer tokens = {0};
    add_tokens(&tokens, &town);
    bool ok = RUN(db, e, "INSERT INTO search_towns (rowid, words) VALUES (?, ?)", INT(id),
                  TEXT(tokens.bytes));
    buffer_release(&tokens);
    return ok;
}

static int by_id(const void *one, const void *other) {
    uint32_t a = *(const uint32_t *)one;
    uint32_t b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

bool town_ids_has(const struct town_ids *ids, uint32_t id) {
    return ids->count > 0 && bsearch(&id, ids->items, ids->count, sizeof id, by_id);
}

static bool find_token(struct db *db, const char *token, bool is_prefix, struct town_ids *ids,
                       struct err *e) {
    struct buffer found = {0};
    const char *phrase = arena_printf(db_arena(db), "\"%s\"%s", token, is_prefix ? "*" : "");
    struct query q = QUERY(db, "SELECT rowid FROM search_towns(?) ORDER BY rowid", TEXT(phrase));
    while (query_next(&q)) buffer_add(&found, &(uint32_t){(uint32_t)col_int(&q)}, sizeof(uint32_t));
    ids->count = found.size / sizeof(uint32_t);
    ids->items = found.size ? (void *)arena_copy(db_arena(db), found.bytes, found.size) : NULL;
    buffer_release(&found);
    return query_close(&q, e);
}

/* The table holds no positions, so it cannot find a word that has several tokens. */
bool towns_find_word(struct db *db, const char *word, bool is_prefix, struct town_ids *ids,
                     struct err *e) {
    *ids = (struct town_ids){0};
    return strchr(word + 1, ' ') || find_token(db, word, is_prefix, ids, e);
}

bool towns_find_name(struct db *db, const char *words, bool is_prefix, struct town_ids *ids,
                     struct err *e) {
    struct buffer token = {0};
    add_whole_name(&token, words);
    bool ok = find_token(db, token.bytes, is_prefix, ids, e);
    buffer_release(&token);
    return ok;
}
