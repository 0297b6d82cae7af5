#include "store/maintenance/invariants.h"

#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/search/check.h"

#define DIFFERENCE(a, b) \
    "SELECT * FROM (" a " EXCEPT " b ") UNION SELECT * FROM (" b " EXCEPT " a ")"
#define TRUE_STATUS_COUNTS "SELECT status, count(*) FROM versions GROUP BY 1"
#define TRUE_MONTH_COUNTS \
    "SELECT owner_key, strftime('%Y-%m', sort_ms / 1000, 'unixepoch') AS month, status, count(*)" \
    " FROM photos WHERE shelf = 0 AND NOT in_archive GROUP BY 1, 2, 3"
#define TRUE_USED_BYTES \
    "(SELECT coalesce(sum(size_bytes), 0) FROM photos p JOIN versions ON photo_key = p.key" \
    " WHERE p.owner_key = users.key AND storage_key NOT NULL)"
#define TRUE_PATH_USAGE \
    "SELECT owner_key, sum(cost_bytes) FROM (" \
    " SELECT owner_key, cost_bytes FROM paths WHERE way = 'WebDAV'" \
    " UNION ALL SELECT owner_key, cost_bytes FROM dav_properties" \
    " UNION ALL SELECT owner_key, cost_bytes FROM dav_locks" \
    " UNION ALL SELECT owner_key, cost_bytes FROM chunked_uploads) GROUP BY 1"
#define CURRENT_STATUS \
    "(SELECT status FROM versions WHERE photo_key = photos.key AND number = current_number)"
#define STORED_ORIGINALS \
    "SELECT sha256, size_bytes FROM versions WHERE storage_key GLOB 'originals/*'"
#define UNUSED_BLOBS \
    "FROM blobs WHERE sha256 NOT IN (SELECT sha256 FROM (" STORED_ORIGINALS "))" \
    " AND sha256 NOT IN (SELECT substr(storage_key, -64) FROM tombstones)"
#define WRONG_LOOK_ALIKE_GROUP \
    "is_open IS NOT coalesce((SELECT count(*) > 1 AND NOT min(is_kept) FROM shown_look_alikes" \
    " WHERE group_key = look_alike_groups.key), 0)"
#define RESTORE "restore a backup"

/* clang-format off */
const struct invariant invariants[] = {
    {"database_damaged",
     "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
     .advice = RESTORE},
    {"dangling_reference",
     "SELECT \"table\" || ' refers to a missing row of ' || parent FROM pragma_foreign_key_check",
     .advice = RESTORE},
    {"photo_without_version",
     "SELECT 'photo ' || id FROM photos WHERE " CURRENT_STATUS " IS NULL",
     .advice = RESTORE},
    {"photo_status_differs",
     "SELECT 'photo ' || id FROM photos WHERE status != " CURRENT_STATUS,
     .repair = "UPDATE photos SET status = " CURRENT_STATUS " WHERE status != " CURRENT_STATUS},
    {"stale_version_is_live",
     "SELECT 'upload ' || upload_id FROM versions v JOIN photos p ON p.key = photo_key"
     " WHERE (v.status = 'ready' AND number != current_number)"
     " OR (v.status = 'superseded' AND number >= current_number)",
     .advice = RESTORE},
    {"bytes_in_wrong_place",
     "SELECT 'upload ' || upload_id FROM versions WHERE NOT coalesce(CASE"
     " WHEN status IN ('rejected', 'expired', 'cancelled', 'duplicate') THEN storage_key IS NULL"
     " WHEN status IN ('uploading', 'transferred', 'scanning') THEN storage_key GLOB 'quarantine/*'"
     " WHEN status IN ('failed', 'superseded', 'blocked') AND storage_key GLOB 'quarantine/*' THEN true"
     " ELSE storage_key = printf('originals/%.2s/%.2s/%s', sha256, substr(sha256, 3), sha256)"
     " END, false)",
     .advice = RESTORE},
    {"original_without_clean_scan",
     "SELECT 'upload ' || upload_id FROM versions v WHERE storage_key GLOB 'originals/*'"
     " AND NOT EXISTS (SELECT 1 FROM scans WHERE version_key = v.key AND verdict = 'clean')",
     .advice = RESTORE},
    {"original_not_listed",
     "SELECT sha256 FROM (" STORED_ORIGINALS " EXCEPT SELECT sha256, size_bytes FROM blobs)",
     .repair = "INSERT INTO blobs (sha256, size_bytes) " STORED_ORIGINALS
     " ON CONFLICT DO UPDATE SET size_bytes = excluded.size_bytes"},
    {"listed_original_unused",
     "SELECT sha256 " UNUSED_BLOBS,
     .repair = "DELETE " UNUSED_BLOBS},
    {"event_not_published",
     "SELECT 'event ' || event_id FROM outbox WHERE published_ms IS NULL",
     .repair = "UPDATE outbox SET published_ms = NULL WHERE published_ms IS NULL"}, /* wakes the relay */
    {"dead_letter_for_live_job",
     "SELECT 'dead letter ' || id FROM dead_letters d JOIN inbox i ON i.key = inbox_key"
     " WHERE d.state = 'open' AND i.state != 'dead'",
     .repair = "UPDATE dead_letters SET state = 'obsolete' WHERE state = 'open'"
     " AND (SELECT state FROM inbox WHERE key = inbox_key) != 'dead'"},
    {"status_count_differs",
     "SELECT DISTINCT status FROM ("
     DIFFERENCE(TRUE_STATUS_COUNTS, "SELECT * FROM status_counts WHERE versions != 0") ")",
     .repair = "DELETE FROM status_counts; INSERT INTO status_counts " TRUE_STATUS_COUNTS},
    {"month_count_differs",
     "SELECT DISTINCT month FROM ("
     DIFFERENCE(TRUE_MONTH_COUNTS, "SELECT * FROM month_counts WHERE photos != 0") ")",
     .repair = "DELETE FROM month_counts; INSERT INTO month_counts " TRUE_MONTH_COUNTS},
    {"search_index_differs",
     "SELECT 'the search index'", .is_broken = search_index_differs,
     .repair = "REPLACE INTO meta VALUES ('search_backfill_key', 1)"},
    {"look_alike_group_differs",
     "SELECT 'group ' || key FROM look_alike_groups WHERE " WRONG_LOOK_ALIKE_GROUP,
     .repair = "UPDATE look_alike_groups SET is_open = -1 WHERE " WRONG_LOOK_ALIKE_GROUP}, /* a trigger reviews it */
    {"used_bytes_differ",
     "SELECT 'account ' || name FROM users WHERE used_bytes != " TRUE_USED_BYTES,
     .repair = "UPDATE users SET used_bytes = " TRUE_USED_BYTES},
    {"path_usage_differs",
     "SELECT DISTINCT 'account ' || name FROM ("
     DIFFERENCE("SELECT * FROM path_usage WHERE cost_bytes != 0", TRUE_PATH_USAGE)
     ") JOIN users ON key = owner_key",
     .repair = "DELETE FROM path_usage; INSERT INTO path_usage " TRUE_PATH_USAGE},
    {"file_not_removed",
     "SELECT DISTINCT storage_key FROM tombstones WHERE failures > 1",
     .advice = "check its folder's permissions, then run `reconcile`"},
    {0},
};
/* clang-format on */

bool invariant_check(struct db *db, const struct invariant *invariant, const char **breaches,
                     size_t most, size_t *count, struct err *e) {
    bool is_broken = true;
    *count = 0;
    if (invariant->is_broken && !invariant->is_broken(db, &is_broken, e)) return false;
    if (!is_broken) return true;
    struct query q = query_open(db, invariant->breaches, NULL, 1);
    for (; *count < most && query_next(&q); ++*count) breaches[*count] = col_text(&q);
    return query_close(&q, e);
}

bool invariant_repair(struct db *db, const struct invariant *invariant, struct err *e) {
    return db_run_script(db, invariant->repair, e);
}
