#include "app/ingest/chunked_uploads.h"

#include <string.h>

#include "app/ingest/quota.h"
#include "app/ingest/uploads.h"

#define CHUNK_NAME_MAX_BYTES 64

bool chunked_upload_open(struct dav_tree tree, const struct settings *settings, const char *name,
                         struct err *e) {
    struct chunked_upload upload;
    int64_t open_count = 0;
    int64_t used_before = 0;
    if (strlen(name) > FILENAME_MAX_BYTES)
        return fail(e, ERR_INVALID, "A name may have at most %d bytes.", FILENAME_MAX_BYTES);
    if (!allow_missing(chunks_find_upload(tree.db, tree.owner_key, name, &upload, e), e) ||
        !chunks_count_uploads(tree.db, tree.owner_key, &open_count, e)) {
        return false;
    }
    if (upload.key) return fail(e, ERR_METHOD, "This upload has been started already.");
    if (open_count >= settings->max_open_uploads) {
        return fail(e, ERR_TOO_MANY_UPLOADS,
                    "You have %lld unfinished uploads (max_open_uploads). Finish one first.",
                    (long long)open_count);
    }
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           chunks_insert_upload(tree.db, tree.owner_key, name, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool chunk_parse_name(struct arena *a, const char *name, struct chunk *chunk, struct err *e) {
    size_t length = strlen(name);
    chunk->name = name;
    return (length <= CHUNK_NAME_MAX_BYTES && strspn(name, "0123456789-") == length &&
            text_to_count(arena_copy(a, name, strcspn(name, "-")), &chunk->position)) ||
           fail(e, ERR_INVALID, "Name a chunk by its number, or by the range of its bytes.");
}

bool chunked_upload_room(struct dav_tree tree, const struct settings *settings, const char *name,
                         int64_t position, int64_t *room_bytes, struct err *e) {
    struct chunked_upload upload;
    int64_t replaced_bytes = 0;
    if (!chunks_find_upload(tree.db, tree.owner_key, name, &upload, e) ||
        !chunks_size_at(tree.db, upload.key, position, &replaced_bytes, e)) {
        return false;
    }
    *room_bytes = LARGER(settings->max_upload_bytes - upload.size_bytes + replaced_bytes, 0);
    return true;
}

bool chunked_upload_add(struct dav_tree tree, const struct settings *settings, const char *name,
                        const struct chunk *chunk, struct err *e) {
    struct chunked_upload upload;
    int64_t used_before = 0;
    if (!quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) ||
        !chunks_find_upload(tree.db, tree.owner_key, name, &upload, e) ||
        !chunks_save(tree.db, upload.key, chunk, e) ||
        !chunks_find_upload(tree.db, tree.owner_key, name, &upload, e)) {
        return false;
    }
    if (upload.chunk_count > CHUNKS_MAX)
        return fail(e, ERR_TOO_LARGE, "Send a file in at most %d chunks.", CHUNKS_MAX);
    return upload_check_size(settings, upload.size_bytes, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

/* Chunks are counted from 0 or 1, or named by their offsets. */
static bool has_gap(const struct chunk *chunks, int64_t count) {
    bool is_counted = chunks[0].position <= 1;
    bool is_by_offset = chunks[0].position == 0;
    for (int64_t i = 1; i < count; i++) {
        int64_t step = chunks[i].position - chunks[i - 1].position;
        is_counted &= step == 1;
        is_by_offset &= step == chunks[i - 1].size_bytes;
    }
    return !is_counted && !is_by_offset;
}

bool chunked_upload_check_whole(const struct chunked_upload *upload, const struct chunk *chunks,
                                int64_t expected_bytes, struct err *e) {
    if (expected_bytes >= 0) {
        return expected_bytes == upload->size_bytes ||
               fail(e, ERR_INVALID,
                    "The file should have %lld bytes (OC-Total-Length), but its chunks have %lld.",
                    (long long)expected_bytes, (long long)upload->size_bytes);
    }
    return (upload->chunk_count > 0 && !has_gap(chunks, upload->chunk_count)) ||
           fail(e, ERR_INVALID, "A chunk of this file is missing. Send it, and try again.");
}

bool chunked_upload_close(struct dav_tree tree, const char *name, struct err *e) {
    struct chunked_upload upload;
    return chunks_find_upload(tree.db, tree.owner_key, name, &upload, e) &&
           chunks_delete_upload(tree.db, upload.key, e);
}
