/* Each photo other than a companion is one row of an FTS5 table. The row holds the photo's words,
 * folded by model/words.h, and a tag for everything else that a list can be filtered by:
 *
 *     _m7  account 7 owns it                     _sready  its status
 *     _o7  it is in account 7's timeline         _kvideo  its kind
 *     _t7  it is in account 7's trash            _f       it is a favourite
 *     _a3  it is in album 3                      _g5      guest 5 sent it
 *     _b3  a guest's copy of it is in album 3    _p9      it is photo 9, and has a link
 *     _h7  it is in account 7's archive          _r4      it has four stars
 *     _e2  it is in the selection of link 2      _v8      account 8 has it as a favourite
 *     _c7  it is a guest's copy of a photo of account 7
 *     _l, _n and a hash: one of its tags or people; see search_labels.h
 *
 * A photo in the trash has no _a, _e, _g or _p tag. The rowid is the photo's time in seconds and
 * then its key, so matches come out in time order, and a page costs the same however many follow
 * it. */
#include "store/search/search.h"

#include <string.h>

#include "base/clock.h"
#include "model/words.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/search/search_backfill.h"
#include "store/search/search_labels.h"
#include "store/sharing/album_duplicates.h"

#define HALF_SPAN_S (1LL << 34) /* 544 years either side of 1970; other times are clamped */
#define DAY_S (DAY_MS / SECOND_MS)

#define BACKFILL_NEXT_KEY "search_backfill_key"
#define BACKFILL_PHOTOS_PER_COMMIT 200

#define STALE_SLICE "(SELECT * FROM search_stale ORDER BY photo_key LIMIT 2000)"
#define COPIES " WHERE copy.parent_key = p.key AND copy.role = 'copy'"
#define SHOWN(field) "coalesce(edited_" field ", sidecar_" field ", file_" field ")"
#define MATCHES "FROM photo_search(?1) WHERE rowid >= ?2 AND rowid < ?3"
#define MATCHES_OF(filter, expression) \
    TEXT(expression), INT(rowid_of((filter)->from_ms, 0)), \
        INT(rowid_of((filter)->before.sort_ms, (filter)->before.key))

static int64_t rowid_of(int64_t sort_ms, int64_t key) {
    if (sort_ms == INT64_MAX) return INT64_MAX;
    int64_t second = SMALLER(LARGER(sort_ms / SECOND_MS, -HALF_SPAN_S), HALF_SPAN_S - 1);
    return (second + HALF_SPAN_S) << SEARCH_KEY_BITS | (key & SEARCH_KEY_MAX);
}

static void sql_rowid(sqlite3_context *context, UNUSED int count, sqlite3_value **values) {
    sqlite3_result_int64(context,
                         rowid_of(sqlite3_value_int64(values[0]), sqlite3_value_int64(values[1])));
}

static void give_text(sqlite3_context *context, struct buffer *text) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    sqlite3_result_text(context, text->size ? text->bytes : "", (int)text->size, SQLITE_TRANSIENT);
    buffer_release(text);
}

static void sql_words(sqlite3_context *context, int count, sqlite3_value **values) {
    struct buffer words = {0};
    for (int i = 0; i < count; i++) {
        const char *text = (const char *)sqlite3_value_text(values[i]);
        if (text) words_add(&words, text);
    }
    give_text(context, &words);
}

/* Takes a photo's tags and its people. */
static void sql_labels(sqlite3_context *context, UNUSED int count, sqlite3_value **values) {
    struct buffer tokens = {0};
    search_add_label_tokens(&tokens, LABEL_TAG, (const char *)sqlite3_value_text(values[0]));
    search_add_label_tokens(&tokens, LABEL_PERSON, (const char *)sqlite3_value_text(values[1]));
    give_text(context, &tokens);
}

bool search_add_functions(struct db *db) {
    const int pure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return sqlite3_create_function(db->handle, "search_rowid", 2, pure, NULL, sql_rowid, NULL,
                                   NULL) == SQLITE_OK &&
           sqlite3_create_function(db->handle, "search_labels", 2, pure, NULL, sql_labels, NULL,
                                   NULL) == SQLITE_OK &&
           sqlite3_create_function(db->handle, "search_words", -1, pure, NULL, sql_words, NULL,
                                   NULL) == SQLITE_OK;
}

/* Triggers note each changed photo in search_stale. This indexes the next 2000 of them again. */
static bool refresh_slice(struct db *db, struct err *e) {
    /* clang-format off */
    return RUN(db, e,
        "DELETE FROM photo_search WHERE rowid IN ("
        " SELECT search_rowid(indexed_sort_ms, photo_key) FROM " STALE_SLICE ")") &&
    RUN(db, e,
        "INSERT OR REPLACE INTO photo_search (rowid, words)"
        " SELECT search_rowid(sort_ms, p.key),"
        " printf('_m%d _s%s _k%s %s %s %s %s %s %s %s %s %s %s %s', p.owner_key, p.status, kind,"
        "   (SELECT '_p' || p.key FROM shares WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   (SELECT group_concat('_e' || share_key, ' ') FROM share_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   iif(is_favourite, '_f', ''),"
        "   (SELECT group_concat('_v' || user_key, ' ') FROM favourites WHERE photo_key = p.key),"
        "   CASE shelf WHEN 0 THEN '_o' WHEN 1 THEN '_t' END || p.owner_key,"
        "   iif(deleted_ms IS NULL AND number = 1, '_g' || guest_key, ''),"
        "   (SELECT group_concat('_a' || album_key, ' ') FROM album_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(role = 'copy', '_c' || p.owner_key, ''),"
        "   (SELECT group_concat('_b' || album_key, ' ') FROM photos copy"
        "    CROSS JOIN album_photos ON photo_key = copy.key" COPIES
        "    AND copy.deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(in_archive, '_h' || p.owner_key, ''), '_r' || " SHOWN("rating") ")"
        " || search_labels(" SHOWN("tags") ", " SHOWN("people") ")"
        " || search_words(filename, coalesce(caption, sidecar_caption, file_caption),"
        "   " SHOWN("title") ", " SHOWN("tags") ", " SHOWN("people") ", camera, lens, guest_name,"
        "   (SELECT group_concat(guest_name || ' ' || coalesce(caption, ''), ' ')"
        "    FROM photos copy" COPIES "))"
        " FROM " STALE_SLICE " s CROSS JOIN photos p ON p.key = s.photo_key"
        " CROSS JOIN versions v ON v.photo_key = p.key AND number = current_number"
        " WHERE role IS NOT 'companion' ORDER BY 1") &&
    RUN(db, e,
        "DELETE FROM search_stale WHERE photo_key IN (SELECT photo_key FROM " STALE_SLICE ")");
    /* clang-format on */
}

bool search_backfill(struct db *db, bool *has_more, struct err *e) {
    int64_t first_key = 0;
    int64_t next_key = 0;
    if (!meta_get(db, BACKFILL_NEXT_KEY, &first_key, e)) return false;
    if (!first_key) return true;
    bool ok =
        query_int(QUERY(db, "SELECT key FROM photos WHERE key >= ? ORDER BY key LIMIT 1 OFFSET ?",
                        INT(first_key), INT(BACKFILL_PHOTOS_PER_COMMIT)),
                  &next_key, e) &&
        RUN(db, e,
            "INSERT OR IGNORE INTO search_stale SELECT key, sort_ms FROM photos"
            " WHERE key >= ? ORDER BY key LIMIT ?",
            INT(first_key), INT(BACKFILL_PHOTOS_PER_COMMIT));
    *has_more |= next_key != 0;
    return ok && meta_set(db, BACKFILL_NEXT_KEY, next_key, e);
}

bool search_refresh(struct db *db, struct err *e) {
    bool is_stale = false;
    bool has_more = false;
    if (!album_duplicates_refresh(db, e) || !search_backfill(db, &has_more, e)) return false;
    while (query_exists(QUERY(db, "SELECT 1 FROM search_stale"), &is_stale, e)) {
        if (!is_stale) return true;
        if (!refresh_slice(db, e)) break;
    }
    return false;
}

bool search_open_keys(struct db *db, const struct photo_filter *filter, struct query *q,
                      struct err *e) {
    const char *expression = NULL;
    if (!search_build_query(db, filter, &expression, e)) return false;
    *q = QUERY(db, "SELECT (rowid >> ?4) - ?5, rowid & ?6 " MATCHES " ORDER BY rowid DESC",
               MATCHES_OF(filter, expression), INT(SEARCH_KEY_BITS), INT(HALF_SPAN_S),
               INT(SEARCH_KEY_MAX));
    return true;
}

/* Adds one day's photos to `months`, which is newest first. Days must come oldest first. */
static void count_day(json_t *months, int64_t day, int64_t count) {
    if (count == 0) return;
    struct time_text month = clock_rfc3339(day * DAY_MS);
    month.text[strlen("2024-07")] = '\0';
    json_t *newest = json_array_get(months, 0);
    if (text_equal(json_string_value(json_object_get(newest, "month")), month.text)) {
        json_t *sum = json_object_get(newest, "count");
        json_integer_set(sum, json_integer_value(sum) + count);
    } else {
        json_array_insert_new(
            months, 0, json_pack("{ss sI}", "month", month.text, "count", (json_int_t)count));
    }
}

/* The matches are read oldest first, since FTS5 is much faster in that direction. */
bool search_count_months(struct db *db, const struct photo_filter *filter, json_t **months,
                         struct err *e) {
    const char *expression = NULL;
    if (!search_build_query(db, filter, &expression, e)) return false;
    struct query q =
        QUERY(db, "SELECT rowid " MATCHES " ORDER BY rowid", MATCHES_OF(filter, expression));
    *months = json_array();
    int64_t day = 0;
    int64_t count = 0;
    for (; query_next(&q); count++) {
        int64_t second = (col_int(&q) >> SEARCH_KEY_BITS) - HALF_SPAN_S;
        int64_t its_day = second / DAY_S - (second % DAY_S < 0);
        if (its_day == day) continue;
        count_day(*months, day, count);
        day = its_day;
        count = 0;
    }
    count_day(*months, day, count);
    if (query_close(&q, e)) return true;
    json_decref(*months);
    return false;
}
