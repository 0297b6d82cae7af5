#include "store/photos/scans.h"

#include "store/db/query.h"

bool scans_insert(struct db *db, struct version *v, const char *malware_name,
                  const char *signatures, struct err *e) {
    v->is_clean = !malware_name;
    return RUN(db, e,
               "INSERT INTO scans (version_key, verdict, malware_name, signatures, scanned_ms)"
               " VALUES (?, ?, ?, ?, ?)",
               INT(v->key), TEXT(v->is_clean ? "clean" : "infected"), TEXT(malware_name),
               TEXT(signatures), NOW(db));
}

bool scans_waive(struct db *db, const struct version *v, const char *finding, struct err *e) {
    return RUN(db, e, "INSERT OR IGNORE INTO waivers VALUES (?, ?)", INT(v->key), TEXT(finding));
}

bool scans_list_waivers(struct db *db, const struct version *v, struct waivers *waivers,
                        struct err *e) {
    *waivers = (struct waivers){0};
    struct query q = QUERY(db,
                           "SELECT (SELECT count(*) FROM waivers WHERE version_key = ?1), finding"
                           " FROM waivers WHERE version_key = ?1",
                           INT(v->key));
    while (query_next(&q)) {
        size_t count = (size_t)col_int(&q);
        if (!waivers->findings) waivers->findings = ARENA_ARRAY(db_arena(db), const char *, count);
        waivers->findings[waivers->count++] = col_text(&q);
    }
    return query_close(&q, e);
}
