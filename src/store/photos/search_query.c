/* From a filter to an FTS5 query. Nothing typed reaches it but as folded words between quotes. */
#include <string.h>

#include "model/words.h"
#include "store/photos/search.h"

#define WORDS_MAX 16
#define ALBUMS_PER_WORD_MAX 100
#define COMPLETIONS_MAX 8

static void add_visibility(struct buffer *query, const struct photo_filter *f) {
    long long viewer = f->viewer_key;
    if (f->photo_key) {
        buffer_printf(query, "_p%lld", (long long)f->photo_key);
    } else if (f->guest_key) {
        buffer_printf(query, "_g%lld", (long long)f->guest_key);
    } else if (f->album_key) {
        /* The owner sees their own photo where others see a guest's copy of it. */
        long long album = f->album_key;
        buffer_printf(query, "((_a%lld AND (_sready OR _m%lld)) NOT _c%lld OR _b%lld AND _m%lld)",
                      album, viewer, viewer, album, viewer);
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

/* Leaves NULL if there is none. With ">" in place of ">=", each use of a term would be visited. */
static bool find_term(struct db *db, const char *from, const char *start, const char **term,
                      struct err *e) {
    struct query q =
        QUERY(db, "SELECT term FROM search_terms WHERE term >= ? ORDER BY term", TEXT(from));
    *term = query_next(&q) ? col_text(&q) : NULL;
    if (*term && !text_after(*term, start)) *term = NULL;
    return query_close(&q, e);
}

/* FTS5 reads the matches of a whole term only as far as needed, but may merge all those of a start
 * before it gives the first. So a start with few endings names them. */
static bool add_start(struct db *db, struct buffer *query, const char *word, struct err *e) {
    const char *start = strrchr(word, ' ') + 1;
    const char *term = NULL;
    const char *phrases = arena_printf(db_arena(db), "\"%s\"", word);
    for (int count = 0; count <= COMPLETIONS_MAX; count++) {
        const char *from = arena_printf(db_arena(db), "%s\x01", term ? term : start);
        if (!find_term(db, from, start, &term, e)) return false;
        if (!term) break;
        phrases = arena_printf(db_arena(db), "%s OR \"%s%s\"", phrases, word, term + strlen(start));
    }
    term ? buffer_printf(query, "\"%s\"*", word) : buffer_add_text(query, phrases);
    return true;
}

static bool add_albums(struct db *db, struct buffer *query, int64_t viewer_key, const char *word,
                       struct err *e) {
    struct query q = QUERY(db,
                           "SELECT key FROM album_members CROSS JOIN albums ON key = album_key"
                           " WHERE user_key = ? AND instr(title_words, ?) LIMIT ?",
                           INT(viewer_key), TEXT(word), INT(ALBUMS_PER_WORD_MAX));
    while (query_next(&q)) {
        long long key = col_int(&q);
        buffer_printf(query, " OR _a%lld OR _b%lld", key, key);
    }
    return query_close(&q, e);
}

/* A word matches by its start, in the photo's own text or in the title of an album that has it. */
static bool add_word(struct db *db, struct buffer *query, int64_t viewer_key, const char *word,
                     struct err *e) {
    buffer_add_text(query, "(");
    if (strlen(strrchr(word, ' ') + 1) == 1) {
        buffer_printf(query, "\"%s\"", word);
    } else if (!add_start(db, query, word, e)) {
        return false;
    }
    if (!add_albums(db, query, viewer_key, word, e)) return false;
    buffer_add_text(query, ")");
    return true;
}

static bool add_words(struct db *db, struct buffer *query, const struct photo_filter *f,
                      struct err *e) {
    struct buffer words = {0};
    words_add(&words, f->search);
    buffer_add_text(query, words.size ? " AND (" : " AND (_nothing");

    bool ok = true;
    int count = 0;
    for (char *rest = words.bytes; ok && rest && *rest;) {
        const char *word = strsep(&rest, ",");
        if (count > 0) buffer_add_text(query, " AND ");
        ok = ++count <= WORDS_MAX
                 ? add_word(db, query, f->viewer_key, word, e)
                 : fail(e, ERR_INVALID, "A search may have at most %d words.", WORDS_MAX);
    }
    buffer_add_text(query, ")");
    buffer_release(&words);
    return ok;
}

/* Nearly every photo is ready, so it is quicker to rule out the other statuses. */
static void add_statuses(struct buffer *query, unsigned statuses) {
    bool has_ready = statuses & STATUS_BIT(STATUS_READY);
    unsigned others = ~statuses & (STATUS_BIT(STATUS_COUNT) - 1);
    add_choice(query, has_ready ? " NOT (" : " AND (", 's', status_names, STATUS_COUNT,
               has_ready ? others : statuses);
}

/* FTS5 moves all the parts of an AND in step. NOT binds tighter, so the words find a match among
 * themselves before the long list of the shelf is moved. */
bool search_express(struct db *db, const struct photo_filter *filter, const char **expression,
                    struct err *e) {
    struct buffer query = {0};
    add_visibility(&query, filter);
    add_choice(&query, " AND (", 'k', kind_names, KIND_COUNT, filter->kinds);
    bool ok = !filter->search || add_words(db, &query, filter, e);
    add_statuses(&query, filter->statuses);
    *expression = arena_text(db_arena(db), query.bytes);
    buffer_release(&query);
    return ok;
}
