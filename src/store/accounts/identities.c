#include "store/accounts/identities.h"

#include "store/db/query.h"

bool identities_find_user(struct db *db, struct identity identity, int64_t *user_key,
                          struct err *e) {
    return query_key(QUERY(db, "SELECT user_key FROM identities WHERE issuer = ? AND subject = ?",
                           TEXT(identity.issuer), TEXT(identity.subject)),
                     "There is no such identity.", user_key, e);
}

bool identities_has(struct db *db, int64_t user_key, const char *issuer, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM identities WHERE user_key = ? AND issuer = ?",
                              INT(user_key), TEXT(issuer)),
                        has, e);
}

bool identities_save(struct db *db, int64_t user_key, struct identity identity, struct err *e) {
    return RUN(db, e,
               "INSERT INTO identities VALUES (?1, ?2, ?3)"
               " ON CONFLICT (user_key) DO UPDATE SET issuer = ?2, subject = ?3",
               INT(user_key), TEXT(identity.issuer), TEXT(identity.subject));
}

bool identities_delete(struct db *db, int64_t user_key, struct err *e) {
    return RUN(db, e, "DELETE FROM identities WHERE user_key = ?", INT(user_key));
}
