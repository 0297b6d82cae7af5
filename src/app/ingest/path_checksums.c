#include "app/ingest/path_checksums.h"

#include "blob/remote.h"
#include "store/ingest/imports.h"
#include "store/ingest/paths.h"

#define BLOCK_BYTES (64 * KIB)
#define BLOCKS_PER_CALL 64 /* so that a large file does not keep a disk thread to itself */

void path_checksums_release(struct path_checksums *c) {
    original_reader_close(&c->file);
    digest_close(c->md5_digest);
    digest_close(c->sha1_digest);
    arena_release(&c->arena);
    *c = PATH_CHECKSUMS_INIT;
}

static void fill_in(const struct path_checksums *c, struct path_entry *entry) {
    entry->is_lost = c->file.loss != BLOB_INTACT;
    if (!*c->md5.hex) return;
    entry->md5 = c->md5.hex;
    entry->sha1 = c->sha1.hex;
}

bool path_checksums_begin(struct db *db, struct path_checksums *c, struct path_entry *entry,
                          struct err *e) {
    struct version v;
    if (entry->md5 || !entry->photo_id || entry->is_lost) return true;
    if (entry->key == c->path_key && text_equal(entry->sha256, c->blob.sha256)) {
        fill_in(c, entry);
        return true;
    }
    if (!allow_missing(imports_find_bytes(db, entry->path.owner_key, entry->sha256, &v, e), e))
        return false;
    if (!v.storage_key) return true;

    path_checksums_release(c);
    c->path_key = entry->key;
    c->is_hashing = true;
    c->version_key = v.key;
    c->blob = (struct blob){arena_text(&c->arena, v.storage_key), v.size_bytes,
                            arena_text(&c->arena, v.sha256)};
    c->md5_digest = digest_open(DIGEST_MD5);
    c->sha1_digest = digest_open(DIGEST_SHA1);
    return true;
}

static bool hash_blocks(struct path_checksums *c, struct library *library, struct err *e) {
    char block[BLOCK_BYTES];
    if (c->file.fd < 0 &&
        !original_reader_open(&c->file, library, &c->arena, c->version_key, c->blob, e)) {
        return false;
    }
    for (int i = 0; i < BLOCKS_PER_CALL && !original_reader_is_at_end(&c->file); i++) {
        size_t size = sizeof block;
        if (!original_reader_read(&c->file, block, &size, e)) return false;
        digest_add(c->md5_digest, block, size);
        digest_add(c->sha1_digest, block, size);
    }
    return true;
}

bool path_checksums_hash(struct path_checksums *c, struct library *library, struct err *e) {
    if (!hash_blocks(c, library, e)) {
        if (blob_is_being_fetched(e)) return false;
        LOG(LOG_ERROR, "cannot work out a file's checksums", LOG_TEXT("key", c->blob.key),
            LOG_TEXT("error", e->text));
        c->is_hashing = false;
    } else if (original_reader_is_at_end(&c->file)) {
        c->md5 = digest_result(c->md5_digest);
        c->sha1 = digest_result(c->sha1_digest);
        c->is_hashing = false;
    }
    return true;
}

bool path_checksums_save(struct db *db, const struct path_checksums *c, struct err *e) {
    if (c->file.loss != BLOB_INTACT) return original_reader_report_loss(db, &c->file, e);
    return !*c->md5.hex ||
           paths_save_checksums(db, c->path_key, c->blob.sha256, c->md5.hex, c->sha1.hex, e);
}
