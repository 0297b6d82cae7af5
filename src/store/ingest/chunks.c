#include "store/ingest/chunks.h"

#include "store/db/query.h"

bool chunks_find_upload(struct db *db, int64_t owner_key, const char *name,
                        struct chunked_upload *upload, struct err *e) {
    struct query q = QUERY(
        db,
        "SELECT key, size_bytes, chunk_count FROM chunked_uploads WHERE owner_key = ? AND name = ?",
        INT(owner_key), TEXT(name));
    *upload = (struct chunked_upload){0};
    if (query_next(&q)) {
        upload->key = col_int(&q);
        upload->size_bytes = col_int(&q);
        upload->chunk_count = col_int(&q);
    }
    return query_close_one(&q, "There is no such upload. It may have expired; start it anew.", e);
}

bool chunks_count_uploads(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(
        QUERY(db, "SELECT count(*) FROM chunked_uploads WHERE owner_key = ?", INT(owner_key)),
        count, e);
}

bool chunks_insert_upload(struct db *db, int64_t owner_key, const char *name, struct err *e) {
    return RUN(db, e,
               "INSERT INTO chunked_uploads (owner_key, name, active_steady) VALUES (?, ?, ?)",
               INT(owner_key), TEXT(name), STEADY(db));
}

bool chunks_delete_upload(struct db *db, int64_t upload_key, struct err *e) {
    return RUN(db, e, "DELETE FROM chunked_uploads WHERE key = ?", INT(upload_key));
}

bool chunks_delete_idle_uploads(struct db *db, int64_t idle_ms, int64_t most, struct err *e) {
    return RUN(db, e,
               "DELETE FROM chunked_uploads WHERE key IN"
               " (SELECT key FROM chunked_uploads WHERE active_steady <= ? LIMIT ?)",
               INT(db_steady_ms(db) - idle_ms), INT(most));
}

bool chunks_list(struct db *db, const struct chunked_upload *upload, struct chunk **chunks,
                 struct err *e) {
    struct query q = QUERY(db,
                           "SELECT name, position, size_bytes, storage_key FROM chunks"
                           " WHERE upload_key = ? ORDER BY position",
                           INT(upload->key));
    *chunks = ARENA_ARRAY(db_arena(db), struct chunk, upload->chunk_count);
    for (struct chunk *c = *chunks; c < *chunks + upload->chunk_count && query_next(&q); c++) {
        c->name = col_text(&q);
        c->position = col_int(&q);
        c->size_bytes = col_int(&q);
        c->storage_key = col_text(&q);
    }
    return query_close(&q, e);
}

bool chunks_size_at(struct db *db, int64_t upload_key, int64_t position, int64_t *size_bytes,
                    struct err *e) {
    return query_int(QUERY(db,
                           "SELECT size_bytes FROM chunks WHERE upload_key = ? AND position = ?",
                           INT(upload_key), INT(position)),
                     size_bytes, e);
}

bool chunks_save(struct db *db, int64_t upload_key, const struct chunk *chunk, struct err *e) {
    return chunks_delete(db, upload_key, chunk->position, e) &&
           RUN(db, e, "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", INT(upload_key),
               INT(chunk->position), TEXT(chunk->name), INT(chunk->size_bytes),
               TEXT(chunk->storage_key)) &&
           RUN(db, e, "UPDATE chunked_uploads SET active_steady = ? WHERE key = ?", STEADY(db),
               INT(upload_key));
}

bool chunks_delete(struct db *db, int64_t upload_key, int64_t position, struct err *e) {
    return RUN(db, e, "DELETE FROM chunks WHERE upload_key = ? AND position = ?", INT(upload_key),
               INT(position));
}
