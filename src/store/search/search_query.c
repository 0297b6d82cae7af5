/* Translates a filter into an FTS5 query; search.c explains the tags. What a user typed goes in
 * only as folded words between quotes, so it cannot act as a tag or an operator. */
#include <string.h>

#include "model/words.h"
#include "store/search/search.h"
#include "store/search/search_labels.h"
#include "store/sharing/grants.h"

#define WORDS_MAX 16
#define ALBUMS_PER_WORD_MAX 100
#define COMPLETIONS_MAX 8

/* The owner of a photo sees it in an album whatever its status. Where the album shows a guest's
 * copy (_c) of their photo, they see their own photo (_b) in its place. */
static const char *album_query(struct arena *a, const struct photo_filter *f, const char *own) {
    const char *shown = grant_search_query(a, GRANT_ALBUM, f->album_key);
    long long album = f->album_key;
    if (!f->viewer_key) return shown;
    return arena_printf(a, "((%s OR _a%lld AND %s) NOT _c%lld OR _b%lld AND %s)", shown, album, own,
                        (long long)f->viewer_key, album, own);
}

/* The albums through which the account sees its favourites among other people's photos. */
static bool add_albums_of_favourites(struct db *db, struct buffer *query, int64_t viewer_key,
                                     struct err *e) {
    struct query q = QUERY(db,
                           "SELECT DISTINCT album_key FROM favourites f"
                           " CROSS JOIN album_photos USING (photo_key)"
                           " CROSS JOIN album_members m USING (album_key)"
                           " WHERE f.user_key = ?1 AND m.user_key = ?1",
                           INT(viewer_key));
    while (query_next(&q)) {
        buffer_printf(query, " OR (%s) NOT _m%lld",
                      grant_search_query(db_arena(db), GRANT_ALBUM, col_int(&q)),
                      (long long)viewer_key);
    }
    return query_close(&q, e);
}

static bool add_libraries(struct db *db, struct buffer *query, const struct photo_filter *f,
                          struct err *e) {
    if (f->is_of_partners_only) {
        buffer_add_text(query, "(_nothing");
    } else {
        buffer_printf(query, f->in_trash ? "(_t%lld" : "(_o%lld", (long long)f->viewer_key);
    }
    for (size_t i = 0; !f->in_trash && i < f->partner_count; i++) {
        buffer_printf(query, " OR %s",
                      grant_search_query(db_arena(db), GRANT_PARTNER, f->partner_keys[i]));
    }
    bool has_albums =
        f->only_favourites && !f->is_of_partners_only && !f->is_of_own_only && !f->in_trash;
    if (has_albums && !add_albums_of_favourites(db, query, f->viewer_key, e)) return false;
    buffer_add_text(query, ")");
    return true;
}

/* The photos that the list is drawn from, all of which the filter's grants cover. */
static bool add_scope(struct db *db, struct buffer *query, const struct photo_filter *f,
                      struct err *e) {
    struct arena *a = db_arena(db);
    const char *own = grant_search_query(a, GRANT_OWNER, f->viewer_key);
    if (f->photo_key) {
        buffer_add_text(query, grant_search_query(a, GRANT_PHOTO, f->photo_key));
    } else if (f->selection_key) {
        buffer_add_text(query, grant_search_query(a, GRANT_SELECTION, f->selection_key));
    } else if (f->guest_key) {
        buffer_add_text(query, grant_search_query(a, GRANT_SENDER, f->guest_key));
    } else if (f->album_key) {
        buffer_add_text(query, album_query(a, f, own));
    } else if (!add_libraries(db, query, f, e)) {
        return false;
    }
    if (f->only_favourites)
        buffer_printf(query, " AND (_f AND %s OR _v%lld NOT %s)", own, (long long)f->viewer_key,
                      own);
    return true;
}

static void add_label(struct buffer *query, enum label_kind kind, const char *name) {
    if (!name) return;
    buffer_add_text(query, " AND");
    search_add_label_token(query, kind, name);
}

static void add_least_rating(struct buffer *query, struct optional_int least) {
    if (!least.is_set) return;
    buffer_add_text(query, " AND (");
    for (int stars = least.value; stars <= RATING_MAX; stars++) {
        buffer_printf(query, "_r%d%s", stars, stars < RATING_MAX ? " OR " : ")");
    }
}

/* The tag names the owner, so that nobody learns what another member of an album has archived. */
static void add_archive(struct buffer *query, const struct photo_filter *f) {
    bool is_timeline = filter_is_of_libraries(f) && !filter_is_a_search(f);
    if (f->archived == ARCHIVED_ONLY) {
        buffer_printf(query, " AND _h%lld", (long long)f->viewer_key);
    } else if (f->archived == ARCHIVED_NONE || is_timeline) {
        buffer_printf(query, " NOT _h%lld", (long long)f->viewer_key);
    }
}

/* Appends `opening`, then the tags of the names whose bit is set in `chosen`, joined by OR. */
static void add_choice(struct buffer *query, const char *opening, char tag,
                       const char *const *names, size_t count, unsigned chosen) {
    for (size_t i = 0; i < count; i++) {
        if (!(chosen >> i & 1)) continue;
        buffer_printf(query, "%s_%c%s", opening, tag, names[i]);
        opening = " OR ";
    }
    if (chosen) buffer_add_text(query, ")");
}

/* Finds the first indexed term at or after `from`, or NULL if that does not begin with `prefix`.
 * The query uses ">=" because with ">" SQLite would step through every use of the term before. */
static bool find_term(struct db *db, const char *from, const char *prefix, const char **term,
                      struct err *e) {
    struct query q =
        QUERY(db, "SELECT term FROM search_terms WHERE term >= ? ORDER BY term", TEXT(from));
    *term = query_next(&q) ? col_text(&q) : NULL;
    if (*term && !text_after(*term, prefix)) *term = NULL;
    return query_close(&q, e);
}

/* Matches every term that begins with the word. FTS5 reads the matches of a whole term only as far
 * as needed, but for a prefix query it may merge all matches before it gives the first. So if the
 * prefix has only a few completions, the query lists those instead. */
static bool add_prefix(struct db *db, struct buffer *query, const char *word, struct err *e) {
    const char *prefix = strrchr(word, ' ') + 1;
    const char *term = NULL;
    const char *phrases = arena_printf(db_arena(db), "\"%s\"", word);
    for (int count = 0; count <= COMPLETIONS_MAX; count++) {
        const char *from = arena_printf(db_arena(db), "%s\x01", term ? term : prefix);
        if (!find_term(db, from, prefix, &term, e)) return false;
        if (!term) break;
        phrases =
            arena_printf(db_arena(db), "%s OR \"%s%s\"", phrases, word, term + strlen(prefix));
    }
    if (term) phrases = arena_printf(db_arena(db), "\"%s\"*", word);
    buffer_add_text(query, phrases);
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

/* A word matches as a prefix, in the photo's own text or in the title of an album that holds it. In
 * the photo's text, a single letter must match a whole word. */
static bool add_word(struct db *db, struct buffer *query, int64_t viewer_key, const char *word,
                     struct err *e) {
    buffer_add_text(query, "(");
    if (strlen(strrchr(word, ' ') + 1) == 1) {
        buffer_printf(query, "\"%s\"", word);
    } else if (!add_prefix(db, query, word, e)) {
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
        if (++count > WORDS_MAX)
            ok = fail(e, ERR_INVALID, "A search may have at most %d words.", WORDS_MAX);
        else
            ok = add_word(db, query, f->viewer_key, word, e);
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

/* The order of the parts matters for speed. FTS5 advances all the parts of an AND together, but NOT
 * binds tighter. With the statuses' NOT after the words, the words find a match among themselves
 * before the long list of the account's photos is advanced. */
bool search_build_query(struct db *db, const struct photo_filter *filter, const char **expression,
                        struct err *e) {
    struct buffer query = {0};
    bool ok = add_scope(db, &query, filter, e);
    add_choice(&query, " AND (", 'k', kind_names, KIND_COUNT, filter->kinds);
    add_label(&query, LABEL_TAG, filter->tag);
    add_label(&query, LABEL_PERSON, filter->person);
    add_least_rating(&query, filter->least_rating);
    if (ok && filter->search) ok = add_words(db, &query, filter, e);
    add_statuses(&query, filter->statuses);
    add_archive(&query, filter);
    *expression = arena_text(db_arena(db), query.bytes);
    buffer_release(&query);
    return ok;
}
