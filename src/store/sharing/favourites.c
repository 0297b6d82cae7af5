#include "store/sharing/favourites.h"

#include "store/db/query.h"
#include "store/queue/changes.h"

bool favourites_set(struct db *db, int64_t user_key, int64_t photo_key, bool is_favourite,
                    struct err *e) {
    struct query q = is_favourite
                         ? QUERY(db, "INSERT OR IGNORE INTO favourites VALUES (?, ?)",
                                 INT(photo_key), INT(user_key))
                         : QUERY(db, "DELETE FROM favourites WHERE photo_key = ? AND user_key = ?",
                                 INT(photo_key), INT(user_key));
    return query_run(q, e) && changes_note_library(db, user_key, e);
}

bool favourites_has(struct db *db, int64_t user_key, int64_t photo_key, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM favourites WHERE photo_key = ? AND user_key = ?",
                              INT(photo_key), INT(user_key)),
                        has, e);
}
