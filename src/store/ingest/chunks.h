/* The tables of uploads that arrive in chunks. Deleting a chunk leaves a tombstone for its file. */
#pragma once

#include "store/db/db.h"

struct chunked_upload {
    int64_t key;
    int64_t size_bytes; /* of its chunks so far */
    int64_t chunk_count;
};

struct chunk {
    const char *name;
    int64_t position; /* the number with which its name starts: a count, or an offset */
    int64_t size_bytes;
    const char *storage_key;
};

MUST_USE bool chunks_find_upload(struct db *db, int64_t owner_key, const char *name,
                                 struct chunked_upload *upload, struct err *e);
MUST_USE bool chunks_count_uploads(struct db *db, int64_t owner_key, int64_t *count, struct err *e);
MUST_USE bool chunks_insert_upload(struct db *db, int64_t owner_key, const char *name,
                                   struct err *e);
MUST_USE bool chunks_delete_upload(struct db *db, int64_t upload_key, struct err *e);

/* Deletes up to `most` uploads to which no chunk has come for that long. */
MUST_USE bool chunks_delete_idle_uploads(struct db *db, int64_t idle_ms, int64_t most,
                                         struct err *e);

/* In the order of their positions. There are upload->chunk_count of them. */
MUST_USE bool chunks_list(struct db *db, const struct chunked_upload *upload, struct chunk **chunks,
                          struct err *e);

/* The size of the chunk at that position, or 0. */
MUST_USE bool chunks_size_at(struct db *db, int64_t upload_key, int64_t position,
                             int64_t *size_bytes, struct err *e);

/* Replaces any chunk at its position. */
MUST_USE bool chunks_save(struct db *db, int64_t upload_key, const struct chunk *chunk,
                          struct err *e);
MUST_USE bool chunks_delete(struct db *db, int64_t upload_key, int64_t position, struct err *e);
