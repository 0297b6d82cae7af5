#include "store/photos/texts.h"

#include "store/db/query.h"

bool texts_find_of_version(struct db *db, int64_t version_key, const char **text, struct err *e) {
    struct query q = QUERY(db, "SELECT text FROM texts WHERE version_key = ?", INT(version_key));
    *text = query_next(&q) ? col_text(&q) : "";
    return query_close(&q, e);
}

bool texts_save(struct db *db, int64_t version_key, const char *text, struct err *e) {
    if (!*text) return RUN(db, e, "DELETE FROM texts WHERE version_key = ?", INT(version_key));
    return RUN(db, e,
               "INSERT INTO texts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET text = ?2"
               " WHERE text != ?2",
               INT(version_key), TEXT(text));
}

bool texts_save_hint(struct db *db, int64_t version_key, enum text_hint hint, struct err *e) {
    return RUN(db, e, "UPDATE versions SET text_hint = ?2 WHERE key = ?1 AND text_hint IS NOT ?2",
               INT(version_key), TEXT(text_hint_names[hint]));
}
