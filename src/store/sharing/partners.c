#include "store/sharing/partners.h"

#include "store/db/query.h"
#include "store/queue/changes.h"

static bool note_change(struct db *db, int64_t owner_key, int64_t partner_key, struct err *e) {
    return changes_note_account(db, owner_key, e) && changes_note_account(db, partner_key, e) &&
           changes_note_library(db, partner_key, e);
}

bool partners_insert(struct db *db, int64_t owner_key, int64_t partner_key, bool *is_new,
                     struct err *e) {
    return query_exists(QUERY(db,
                              "INSERT INTO partners (owner_key, partner_key) VALUES (?, ?)"
                              " ON CONFLICT DO NOTHING RETURNING 1",
                              INT(owner_key), INT(partner_key)),
                        is_new, e) &&
           note_change(db, owner_key, partner_key, e);
}

bool partners_delete(struct db *db, int64_t owner_key, int64_t partner_key, struct err *e) {
    bool was_there = false;
    if (!query_exists(
            QUERY(db, "DELETE FROM partners WHERE owner_key = ? AND partner_key = ? RETURNING 1",
                  INT(owner_key), INT(partner_key)),
            &was_there, e)) {
        return false;
    }
    return !was_there || note_change(db, owner_key, partner_key, e);
}

bool partners_set_in_timeline(struct db *db, int64_t owner_key, int64_t partner_key,
                              bool in_timeline, struct err *e) {
    struct query q = QUERY(
        db,
        "UPDATE partners SET in_timeline = ? WHERE owner_key = ? AND partner_key = ? RETURNING 1",
        INT(in_timeline), INT(owner_key), INT(partner_key));
    query_next(&q);
    return query_close_one(&q, NO_SUCH_LIBRARY, e) && changes_note_library(db, partner_key, e);
}

bool partners_list_libraries(struct db *db, int64_t partner_key, struct partner_libraries *list,
                             struct err *e) {
    struct query q = QUERY(db,
                           "SELECT key, name, in_timeline FROM partners CROSS JOIN users"
                           " ON key = owner_key WHERE partner_key = ? AND NOT is_disabled",
                           INT(partner_key));
    for (list->count = 0; list->count < COUNT(list->items) && query_next(&q); list->count++) {
        struct partner_library *library = &list->items[list->count];
        library->owner_key = col_int(&q);
        library->owner_name = col_text(&q);
        library->in_timeline = col_int(&q);
    }
    return query_close(&q, e);
}

bool partners_count_libraries(struct db *db, int64_t partner_key, int64_t *count, struct err *e) {
    return query_int(
        QUERY(db, "SELECT count(*) FROM partners WHERE partner_key = ?", INT(partner_key)), count,
        e);
}

bool partners_show_to(struct db *db, int64_t partner_key, int64_t photo_key, bool *shows,
                      struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM photos p CROSS JOIN partners USING (owner_key)"
              " CROSS JOIN users u ON u.key = p.owner_key WHERE p.key = ? AND partner_key = ?"
              " AND shelf = 0 AND NOT in_archive AND status IN ('ready', 'failed')"
              " AND NOT is_disabled",
              INT(photo_key), INT(partner_key)),
        shows, e);
}

bool partners_to_json(struct db *db, int64_t user_key, json_t **list, struct err *e) {
    /* clang-format off */
    return query_json(QUERY(db,
        "SELECT json_group_array(json_object('name', name,"
        " 'seesYours', " JSON_BOOL("mine.owner_key") ","
        " 'sharesTheirs', " JSON_BOOL("theirs.owner_key AND NOT is_disabled") ","
        " 'inTimeline', " JSON_BOOL("theirs.in_timeline AND NOT is_disabled") ")) FROM users"
        " LEFT JOIN partners mine ON mine.owner_key = ?1 AND mine.partner_key = key"
        " LEFT JOIN partners theirs ON theirs.owner_key = key AND theirs.partner_key = ?1"
        " WHERE key IN (SELECT partner_key FROM partners WHERE owner_key = ?1"
        "   UNION ALL SELECT owner_key FROM partners WHERE partner_key = ?1)",
        INT(user_key)), "", list, e);
    /* clang-format on */
}
