#include "store/maintenance/counters.h"

#include "base/metrics.h"
#include "store/db/query.h"

bool counter_increment(struct db *db, const char *name, const char *labels, struct err *e) {
    return RUN(db, e,
               "INSERT INTO tallies VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET value = value + 1",
               TEXT(name), TEXT(labels));
}

bool counters_sum(struct db *db, const char *name, int64_t *sum, struct err *e) {
    return query_int(QUERY(db, "SELECT sum(value) FROM tallies WHERE name = ?", TEXT(name)), sum,
                     e);
}

bool counters_write(struct db *db, const char *name, struct buffer *out, struct err *e) {
    struct query q = QUERY(db, "SELECT labels, value FROM tallies WHERE name = ?", TEXT(name));
    while (query_next(&q)) {
        const char *labels = col_text(&q);
        metrics_write_sample(out, name, labels, (double)col_int(&q));
    }
    return query_close(&q, e);
}

bool counters_count_failures(struct db *db, int64_t *count, struct err *e) {
    return query_int(
        QUERY(db, "SELECT (SELECT count(*) FROM photos p INDEXED BY photos_failed"
                  "   CROSS JOIN versions v ON v.photo_key = p.key AND number = current_number"
                  "   WHERE p.status = 'failed' AND role IS NOT 'companion'"
                  "   AND (reason IS NOT 'unsupported_format' OR EXISTS (SELECT 1 FROM inbox"
                  "     WHERE version_key = v.key AND state = 'dead')))"
                  " + (SELECT count(*) FROM versions v INDEXED BY versions_failed_replacements"
                  "   CROSS JOIN photos p ON p.key = v.photo_key"
                  "   WHERE v.status = 'failed' AND number > 1 AND number != current_number)"),
        count, e);
}

bool counters_measure_oldest(struct db *db, struct oldest *oldest, struct err *e) {
    *oldest = (struct oldest){0};
    for (enum status status = STATUS_UPLOADING; status <= STATUS_SCANNED; status++) {
        struct query q = QUERY(db,
                               "SELECT min(status_ms) FROM versions WHERE status = ?"
                               " AND status IN ('uploading', 'transferred', 'scanning', 'scanned')",
                               TEXT(status_names[status]));
        if (!query_int(q, &oldest->in_status_ms[status], e)) return false;
    }
    struct query q = QUERY(
        db, "SELECT (SELECT last_failed_ms FROM dead_letters WHERE state = 'open' ORDER BY key),"
            " min(occurred_ms), count(*),"
            " (SELECT count(*) FROM versions WHERE reason = 'payload_missing')"
            " FROM outbox WHERE published_ms IS NULL");
    if (query_next(&q)) {
        oldest->dead_letter_ms = col_int(&q);
        oldest->unpublished_ms = col_int(&q);
        oldest->unpublished_events = col_int(&q);
        oldest->missing_payloads = col_int(&q);
    }
    return query_close(&q, e);
}
