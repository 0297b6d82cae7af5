#include "store/ingest/idempotency.h"

#include "store/db/query.h"

bool idempotency_find(struct db *db, struct kept_answer *kept, struct err *e) {
    kept->fingerprint = NULL;
    struct query q = QUERY(db,
                           "SELECT fingerprint, answer FROM idempotency_keys"
                           " WHERE owner_key = ? AND name = ? AND expires_steady > ?",
                           INT(kept->owner_key), TEXT(kept->name), STEADY(db));
    if (query_next(&q)) {
        kept->fingerprint = col_text(&q);
        kept->answer = col_text(&q);
    }
    return query_close_one(&q, "There is no such kept answer.", e);
}

bool idempotency_keep(struct db *db, const struct kept_answer *kept, int64_t lifetime_ms,
                      struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO idempotency_keys VALUES (?, ?, ?, ?, ?)",
               INT(kept->owner_key), TEXT(kept->name), TEXT(kept->fingerprint), TEXT(kept->answer),
               INT(db_steady_ms(db) + lifetime_ms));
}
