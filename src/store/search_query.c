/* From a filter to an FTS5 query. Nothing typed reaches it but as folded words between quotes. */
#include <string.h>

#include "model/words.h"
#include "store/search.h"

#define WORDS_MAX 16
#define ALBUMS_PER_WORD_MAX 100

static void add_shelf(struct buffer *query, const struct photo_filter *f) {
    long long viewer = f->viewer_key;
    if (f->photo_key) {
        buffer_printf(query, "_p%lld", (long long)f->photo_key);
    } else if (f->guest_key) {
        buffer_printf(query, "_g%lld", (long long)f->guest_key);
    } else if (f->album_key) {
        buffer_printf(query, "_a%lld AND (_sready OR _m%lld)", (long long)f->album_key, viewer);
    } else {
        buffer_printf(query, f->in_trash ? "_t%lld" : "_o%lld", viewer);
    }
    if (f->only_favourites) buffer_printf(query, " AND _f AND _m%lld", viewer);
}

static void add_choice(struct buffer *query, const char *opening, char tag,
                       const char *const *names, size_t count, unsigned chosen) {
    for (size_t i = 0; i < count; i++) {
        if (!(chosen >> i & 1)) continue;
        buffer_printf(query, "%s_%c%s", opening, tag, names[i]);
        opening = " OR ";
    }
    if (chosen) buffer_add_text(query, ")");
}

/* A word matches by its start, in the photo's own text or in the title of an album that has it. */
static bool add_word(struct db *db, struct buffer *query, int64_t viewer_key, const char *word,
                     struct err *e) {
    bool is_one_character = strlen(strrchr(word, ' ') + 1) == 1;
    buffer_printf(query, " AND (\"%s\"%s", word, is_one_character ? "" : "*");
    struct query q = QUERY(db,
                           "SELECT key FROM album_members CROSS JOIN albums ON key = album_key"
                           " WHERE user_key = ? AND instr(title_words, ?) LIMIT ?",
                           INT(viewer_key), TEXT(word), INT(ALBUMS_PER_WORD_MAX));
    while (query_next(&q)) buffer_printf(query, " OR _a%lld", (long long)col_int(&q));
    buffer_add_text(query, ")");
    return query_close(&q, e);
}

static bool add_words(struct db *db, struct buffer *query, const struct photo_filter *f,
                      struct err *e) {
    struct buffer words = {0};
    words_add(&words, f->search);
    if (words.size == 0) buffer_add_text(query, " AND _nothing");

    bool ok = true;
    int count = 0;
    for (char *rest = words.bytes; ok && rest && *rest;) {
        const char *word = strsep(&rest, ",");
        ok = ++count <= WORDS_MAX
                 ? add_word(db, query, f->viewer_key, word, e)
                 : fail(e, ERR_INVALID, "A search may have at most %d words.", WORDS_MAX);
    }
    buffer_release(&words);
    return ok;
}

bool search_express(struct db *db, const struct photo_filter *filter, const char **expression,
                    struct err *e) {
    struct buffer query = {0};
    add_shelf(&query, filter);
    add_choice(&query, " AND (", 'k', kind_names, KIND_COUNT, filter->kinds);
    bool ok = !filter->search || add_words(db, &query, filter, e);

    /* Whichever list is shorter; the usual one leaves out a few statuses that are rare. */
    unsigned others = ~filter->statuses & (STATUS_BIT(STATUS_COUNT) - 1);
    bool names_others = __builtin_popcount(others) < __builtin_popcount(filter->statuses);
    add_choice(&query, names_others ? " NOT (" : " AND (", 's', status_names, STATUS_COUNT,
               names_others ? others : filter->statuses);
    *expression = arena_text(db_arena(db), query.bytes);
    buffer_release(&query);
    return ok;
}
