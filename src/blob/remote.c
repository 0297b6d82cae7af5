#include "blob/remote.h"

#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "blob/folder.h"

#define BEING_FETCHED "The original is being fetched from the off-site store. Try again shortly."
#define UNAVAILABLE "The original is kept off-site, and cannot be fetched just now: "

struct blob_remote *blobs_remote(struct blobs *blobs) {
    return &blobs->remote;
}

char *blob_key_of_fetched(struct arena *a, const char *sha256) {
    return arena_printf(a, "cache/%.2s/%s.original", sha256, sha256);
}

bool blob_fail_fetching(struct err *e) {
    return fail(e, ERR_BUSY, BEING_FETCHED);
}

bool blob_fail_unavailable(struct err *e, const char *cause) {
    return fail(e, ERR_BUSY, UNAVAILABLE "%s.", cause);
}

bool blob_is_being_fetched(const struct err *e) {
    return e->code == ERR_BUSY && text_equal(e->text, BEING_FETCHED);
}

bool blob_is_unavailable(const struct err *e) {
    return e->code == ERR_BUSY && text_after(e->text, UNAVAILABLE);
}

/* The hash is taken from the key, since some callers know only that. */
static bool locate(struct blobs *blobs, struct blob *original, enum whereabouts *where,
                   struct err *e) {
    const struct blob_remote *remote = &blobs->remote;
    *where = ON_DISK;
    if (!remote->locate || blob_is_in_quarantine(original->key) ||
        !blob_holds_upload(original->key))
        return true;
    original->sha256 = original->key + sizeof "originals/ab/cd/" - 1;
    return remote->locate(remote->locate_context, original->sha256, where, e);
}

static bool fetch(struct blobs *blobs, struct blob original, int *fd, struct err *e) {
    const struct blob_remote *remote = &blobs->remote;
    return remote->fetch ? remote->fetch(remote->fetch_context, original, fd, e)
                         : blob_fail_unavailable(e, "s3_url is not set");
}

bool blob_try_fetching(struct blobs *blobs, struct blob original, struct err *e) {
    int fd = -1;
    if (!fetch(blobs, original, &fd, e)) return false;
    close(fd);
    return true;
}

bool remote_open(struct blobs *blobs, struct blob original, int *fd, struct err *e) {
    const struct blob_remote *remote = &blobs->remote;
    enum whereabouts where = ON_DISK;
    if (!locate(blobs, &original, &where, e)) return false;
    if (where == ON_DISK) return file_open_stored(blobs, original, fd, e); /* it may just be back */

    struct arena arena = {0};
    struct blob copy = {blob_key_of_fetched(&arena, original.sha256), original.size_bytes, NULL};
    bool is_cached = file_open_stored(blobs, copy, fd, e);
    arena_release(&arena);
    if (is_cached && remote->fetch) remote->on_cache_hit(remote->fetch_context, original.sha256);
    if (is_cached) return true;
    if (where == LOST_FROM_BUCKET) {
        return fail(e, ERR_GONE,
                    "The original was kept only off-site, and the bucket does not have it. Tell an "
                    "admin, or upload the same file again.");
    }
    return fetch(blobs, original, fd, e);
}

enum blob_state remote_examine(struct blobs *blobs, struct blob original) {
    enum whereabouts where = ON_DISK;
    if (!locate(blobs, &original, &where, &(struct err){0})) return BLOB_UNREADABLE;
    if (where == ON_DISK) return BLOB_MISSING;
    return where == IN_BUCKET ? BLOB_INTACT : BLOB_UNREADABLE;
}

bool blob_discard_fetched(struct blobs *blobs, struct blob original) {
    enum whereabouts where = ON_DISK;
    struct err e;
    if (blob_size(blobs, original.key) >= 0 || !locate(blobs, &original, &where, &e) ||
        where == ON_DISK) {
        return false;
    }
    struct arena arena = {0};
    if (!blob_remove(blobs, blob_key_of_fetched(&arena, original.sha256), &e))
        LOG(LOG_WARN, "a damaged copy stays in the cache", LOG_TEXT("error", e.text));
    arena_release(&arena);
    return true;
}
