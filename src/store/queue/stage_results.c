#include "store/queue/stage_results.h"

#include "store/db/query.h"

bool stage_results_find(struct db *db, int64_t version_key, enum consumer_id stage,
                        struct stage_result *result, struct err *e) {
    *result = (struct stage_result){0};
    struct query q =
        QUERY(db, "SELECT revision, result FROM stage_results WHERE version_key = ? AND stage = ?",
              INT(version_key), TEXT(consumers[stage].name));
    if (query_next(&q)) {
        result->revision = col_int(&q);
        result->text = col_text(&q);
    }
    return query_close_one(&q, "That has not been worked out for this photo yet.", e);
}

bool stage_results_save(struct db *db, int64_t version_key, enum consumer_id stage,
                        struct stage_result result, struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO stage_results VALUES (?, ?, ?, ?)", INT(version_key),
               TEXT(consumers[stage].name), INT(result.revision), TEXT(result.text));
}

bool stage_results_drop_all(struct db *db, int64_t version_key, struct err *e) {
    return RUN(db, e, "DELETE FROM stage_results WHERE version_key = ?", INT(version_key));
}
