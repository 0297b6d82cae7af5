/* An account's whole timeline is read from indexes and counters of its own. A narrower filter is
 * answered by the search index, which keeps the same order. */
#include "store/photos/timeline.h"

#include "store/db/query.h"
#include "store/search/search.h"

#define IN_RANGE " AND sort_ms >= ?3 AND (sort_ms, key) < (?4, ?5)"
#define NEWEST_FIRST " ORDER BY sort_ms DESC, key DESC LIMIT -1 OFFSET ?6"

/* Few photos have a status other than `ready`, so a filter for several of those goes to the search
 * index too: a walk of the timeline would read many rows for each match. */
static bool needs_search(const struct photo_filter *f) {
    bool are_rare =
        __builtin_popcount(f->statuses) > 1 && !(f->statuses & STATUS_BIT(STATUS_READY));
    bool is_narrowed = f->kinds || f->archived == CHOICE_ONLY || f->screenshots || f->documents ||
                       f->undated || f->area || f->on_this_day.month || filter_is_a_search(f);
    return !f->ids && (!filter_is_of_libraries(f) || are_rare || is_narrowed || f->is_oldest_first);
}

/* Joins the statuses' names with commas. No name contains another, so SQL's instr can search it. */
static const char *list_statuses(struct arena *arena, unsigned statuses) {
    const char *list = "";
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (!(statuses & STATUS_BIT(status))) continue;
        list = arena_printf(arena, "%s%s%s", list, *list ? "," : "", status_names[status]);
    }
    return list;
}

static struct query open_list(struct db *db, const struct photo_filter *f, int64_t skipped) {
    struct place_in_time before = {f->before_ms, 0};
    if (f->cursor && f->cursor->sort_ms < before.sort_ms) before = *f->cursor;
#define RANGE \
    INT(f->viewer_key), TEXT(list_statuses(db_arena(db), f->statuses)), INT(f->from_ms), \
        INT(before.sort_ms), INT(before.key), INT(skipped)
    if (f->ids) {
        return QUERY(db,
                     "SELECT key FROM photos WHERE id IN (SELECT value FROM json_each(?7))"
                     " AND +owner_key = ?1 AND ?8 IN (0, guest_key) AND instr(?2, status)" IN_RANGE
                         NEWEST_FIRST,
                     RANGE, TEXT(f->ids), INT(f->guest_key));
    }
    if (__builtin_popcount(f->statuses) == 1) {
        return QUERY(
            db,
            "SELECT key FROM photos INDEXED BY photos_by_status"
            " WHERE owner_key = ?1 AND status = ?2 AND shelf = ?7 AND in_archive = 0" IN_RANGE
                NEWEST_FIRST,
            RANGE, INT(f->in_trash));
    }
    return QUERY(
        db,
        "SELECT key FROM photos INDEXED BY photos_by_time"
        " WHERE owner_key = ?1 AND instr(?2, status) AND shelf = ?7 AND in_archive = 0" IN_RANGE
            NEWEST_FIRST,
        RANGE, INT(f->in_trash));
#undef RANGE
}

bool timeline_list(struct db *db, const struct photo_filter *filter, int64_t skipped, int64_t *keys,
                   size_t most, size_t *count, struct err *e) {
    if (needs_search(filter) || filter->partner_count > 0)
        return search_list(db, filter, skipped, keys, most, count, e);
    struct query q = open_list(db, filter, skipped);
    for (*count = 0; *count < most && query_next(&q); ++*count) keys[*count] = col_int(&q);
    return query_close(&q, e);
}

bool timeline_months(struct db *db, const struct photo_filter *filter, json_t **months,
                     struct err *e) {
    bool is_whole = filter->from_ms == INT64_MIN && filter->before_ms == INT64_MAX;
    if (needs_search(filter) || filter->in_trash || !is_whole) {
        return search_count_months(db, filter, months, e);
    }
    const char *partners = "[0";
    for (size_t i = 0; i < filter->partner_count; i++)
        partners =
            arena_printf(db_arena(db), "%s,%lld", partners, (long long)filter->partner_keys[i]);
    return query_json(
        QUERY(db,
              "SELECT json_group_array(json_object('month', month, 'count', count)) FROM ("
              " SELECT month, sum(photos) AS count FROM month_counts"
              " WHERE owner_key IN (SELECT ?1 UNION ALL SELECT value FROM json_each(?3 || ']'))"
              " AND instr(?2, status) AND (owner_key = ?1 OR status IN ('ready', 'failed'))"
              " AND photos > 0 GROUP BY month ORDER BY month DESC)",
              INT(filter->is_of_partners_only ? 0 : filter->viewer_key),
              TEXT(list_statuses(db_arena(db), filter->statuses)), TEXT(partners)),
        "", months, e);
}

bool timeline_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT sum(photos) FROM month_counts WHERE owner_key = ? AND status IN"
                           " ('scanning', 'scanned', 'ready', 'failed', 'rejected', 'blocked')",
                           INT(owner_key)),
                     count, e);
}
