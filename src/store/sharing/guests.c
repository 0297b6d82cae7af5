#include "store/sharing/guests.h"

#include "store/db/query.h"

bool guests_save(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                 struct err *e) {
    return query_int(QUERY(db,
                           "INSERT INTO guests (share_key, hash, name) VALUES (?, ?, ?3)"
                           " ON CONFLICT (hash) DO UPDATE SET name = ?3 RETURNING key",
                           INT(share_key), TEXT(hash), TEXT(guest->name)),
                     &guest->key, e);
}

bool guests_find(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                 struct err *e) {
    *guest = (struct guest){0};
    struct query q = QUERY(db, "SELECT key, name FROM guests WHERE hash = ? AND share_key = ?",
                           TEXT(hash), INT(share_key));
    if (query_next(&q)) {
        guest->key = col_int(&q);
        guest->name = col_text(&q);
    }
    return query_close_one(&q, "There is no such guest.", e);
}

bool guests_count(struct db *db, int64_t share_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM guests WHERE share_key = ?", INT(share_key)),
                     count, e);
}

bool guests_count_file(struct db *db, int64_t share_key, int64_t key, int64_t *files,
                       int64_t *senders, struct err *e) {
    if (!RUN(db, e, "UPDATE guests SET accepted_files = accepted_files + 1 WHERE key = ?",
             INT(key)))
        return false;
    struct query q = QUERY(db,
                           "SELECT sum(accepted_files), count(*) FROM guests"
                           " WHERE share_key = ? AND accepted_files > 0",
                           INT(share_key));
    if (query_next(&q)) {
        *files = col_int(&q);
        *senders = col_int(&q);
    }
    return query_close(&q, e);
}

#define EXPIRE_UPLOADS_OF_LINKS_WITH \
    "UPDATE versions SET active_steady = 0 WHERE number = 1 AND +status = 'uploading'" \
    " AND photo_key IN (SELECT p.key FROM shares s CROSS JOIN guests g ON g.share_key = s.key" \
    " CROSS JOIN photos p ON p.guest_key = g.key WHERE "

bool guests_expire_uploads_of_link(struct db *db, const char *share_id, struct err *e) {
    return RUN(db, e, EXPIRE_UPLOADS_OF_LINKS_WITH "s.id = ?)", TEXT(share_id));
}

bool guests_expire_uploads_of_album(struct db *db, int64_t album_key, struct err *e) {
    return RUN(db, e, EXPIRE_UPLOADS_OF_LINKS_WITH "s.album_key = ?)", INT(album_key));
}

bool guests_count_spared(struct db *db, int64_t key, struct err *e) {
    return RUN(db, e,
               "UPDATE shares SET spared_files = spared_files + 1"
               " WHERE key = (SELECT share_key FROM guests WHERE key = ?)",
               INT(key));
}
