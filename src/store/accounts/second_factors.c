#include "store/accounts/second_factors.h"

#include "store/db/query.h"

bool second_factors_read(struct db *db, int64_t user_key, struct second_factor *factor,
                         struct err *e) {
    *factor = (struct second_factor){0};
    struct query q = QUERY(db,
                           "SELECT secret, used_step, (SELECT count(*) FROM recovery_codes"
                           " WHERE user_key = ?1) FROM second_factors WHERE user_key = ?1",
                           INT(user_key));
    if (query_next(&q)) {
        factor->secret = col_text(&q);
        factor->used_step = col_int(&q);
        factor->recovery_codes_left = col_int(&q);
    }
    return query_close(&q, e);
}

bool second_factors_save(struct db *db, int64_t user_key, const struct second_factor *factor,
                         struct err *e) {
    return RUN(db, e,
               "INSERT INTO second_factors VALUES (?1, ?2, ?3)"
               " ON CONFLICT DO UPDATE SET secret = ?2, used_step = ?3",
               INT(user_key), TEXT(factor->secret), INT(factor->used_step));
}

bool second_factors_delete(struct db *db, int64_t user_key, struct err *e) {
    return RUN(db, e, "DELETE FROM second_factors WHERE user_key = ?", INT(user_key));
}

bool recovery_codes_insert(struct db *db, int64_t user_key, const char *hash, struct err *e) {
    return RUN(db, e, "INSERT INTO recovery_codes VALUES (?, ?)", INT(user_key), TEXT(hash));
}

bool recovery_codes_take(struct db *db, int64_t user_key, const char *hash, bool *was_there,
                         struct err *e) {
    return query_exists(
        QUERY(db, "DELETE FROM recovery_codes WHERE user_key = ? AND hash = ? RETURNING 1",
              INT(user_key), TEXT(hash)),
        was_there, e);
}
