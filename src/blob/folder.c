#include "blob/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/durable.h"
#include "base/failpoint.h"
#include "base/id.h"
#include "base/text.h"

/* Never makes originals/ or quarantine/. If one is missing, its disk may be unmounted, and a new
 * folder would hide that. See blobs_make_areas. */
static int make_folder(int parent_fd, const char *name) {
    if (text_equal(name, "originals") || text_equal(name, "quarantine")) return 0;
    return mkdirat(parent_fd, name, 0700) == 0 || errno == EEXIST ? 0 : -1;
}

bool folders_make(struct blobs *blobs, const char *key, struct err *e) {
    return SYS("blob.mkdir", path_for_each_folder(blobs->fd, key, 0, make_folder), e);
}

/* Syncs every folder of the key, since whoever made one may have died before syncing its parent. */
bool folders_sync(struct blobs *blobs, const char *key, struct err *e) {
    return SYS("blob.sync_dir", path_for_each_folder(blobs->fd, key, 0, durable_sync_folder), e);
}

struct blobs *blobs_open(int folder_fd, int64_t min_free_bytes) {
    struct blobs *blobs = HEAP_NEW(struct blobs);
    blobs->fd = folder_fd;
    blobs->min_free_bytes = min_free_bytes;
    pthread_mutex_init(&blobs->lock, NULL);
    return blobs;
}

void blobs_close(struct blobs *blobs) {
    pthread_mutex_destroy(&blobs->lock);
    free(blobs);
}

bool blobs_pin(int folder_fd, int *pin_fd, struct err *e) {
    *pin_fd = openat(folder_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (*pin_fd >= 0 && fcntl(*pin_fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0) ||
           fail_errno(e, "cannot pin the library's files");
}

bool blobs_are_pinned(struct blobs *blobs) {
    struct flock probe = {.l_type = F_WRLCK};
    return fcntl(blobs->fd, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

int64_t blobs_free_bytes(struct blobs *blobs) {
    return disk_space_of(blobs->fd).free_bytes;
}

/* Fails unless size_bytes fit beside what others have reserved. If `held_bytes` is not NULL, it is
 * the caller's own reservation, and becomes size_bytes. */
static bool reserve_space(struct blobs *blobs, int64_t *held_bytes, int64_t size_bytes,
                          struct err *e) {
    struct disk_space space = disk_space_of(blobs->fd);
    int64_t floor_bytes = LARGER(blobs->min_free_bytes, space.reserve_bytes);

    pthread_mutex_lock(&blobs->lock);
    int64_t others_bytes = blobs->promised_bytes - (held_bytes ? *held_bytes : 0);
    bool fits = size_bytes <= space.free_bytes - others_bytes - floor_bytes;
    if (fits && held_bytes) {
        *held_bytes = size_bytes;
        blobs->promised_bytes = others_bytes + size_bytes;
    }
    pthread_mutex_unlock(&blobs->lock);

    return fits || fail(e, ERR_FULL,
                        "The server's disk is nearly full: %s is free, and %s must stay free "
                        "(min_free). Delete photos for good, or ask an admin to make room.",
                        text_of_size(LARGER(space.free_bytes - others_bytes, 0)).text,
                        text_of_size(floor_bytes).text);
}

bool blobs_check_space(struct blobs *blobs, int64_t size_bytes, struct err *e) {
    return reserve_space(blobs, NULL, size_bytes, e);
}

bool draft_reserve_space(struct draft *draft, int64_t size_bytes, struct err *e) {
    return reserve_space(draft->blobs, &draft->promised_bytes, size_bytes, e);
}

static void use_space(struct draft *draft, int64_t size_bytes) {
    pthread_mutex_lock(&draft->blobs->lock);
    int64_t used_bytes = SMALLER(size_bytes, draft->promised_bytes);
    draft->promised_bytes -= used_bytes;
    draft->blobs->promised_bytes -= used_bytes;
    pthread_mutex_unlock(&draft->blobs->lock);
}

void draft_begin(struct draft *draft, struct blobs *blobs, const char *key) {
    *draft = (struct draft){.blobs = blobs, .fd = -1};
    struct arena arena = {0};
    snprintf(draft->name, sizeof draft->name, "quarantine/%s" DRAFT_SUFFIX, id_new(&arena));
    arena_release(&arena);
    TEXT_COPY(draft->key, key);

    pthread_mutex_lock(&blobs->lock);
    LIST_INSERT_HEAD(&blobs->drafts, draft, link);
    pthread_mutex_unlock(&blobs->lock);
}

bool draft_create(struct draft *draft, struct err *e) {
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    return blobs_check_areas(draft->blobs, e) &&
           SYS("blob.create", draft->fd = openat(draft->blobs->fd, draft->name, flags, 0600), e);
}

bool draft_write(struct draft *draft, const void *bytes, size_t size, struct err *e) {
    if (size > 0 && !SYS("blob.write", durable_write(draft->fd, bytes, size), e)) return false;
    use_space(draft, (int64_t)size);
    return true;
}

/* Gives each step its failpoint. The areas are checked after the sync, which can take long. */
static bool before_publishing_step(enum durable_step step, void *context, struct err *e) {
    struct draft *draft = context;
    if (step == DURABLE_SYNC_FILE) return SYS("blob.sync", 0, e);
    if (step == DURABLE_SYNC_FOLDERS) return SYS("blob.sync_dir", 0, e);
    return blobs_check_areas(draft->blobs, e) && folders_make(draft->blobs, draft->key, e) &&
           SYS("blob.rename", 0, e);
}

bool draft_publish(struct draft *draft, struct err *e) {
    struct durable_file file = {
        .root_fd = draft->blobs->fd,
        .fd = draft->fd,
        .temporary_path = draft->name,
        .path = draft->key,
        .label = "the stored file",
        .before = before_publishing_step,
        .context = draft,
    };
    return durable_publish(&file, e);
}

void draft_close(struct draft *draft) {
    if (draft->fd >= 0) close(draft->fd);
    if (!FAULT("blob.discard")) unlinkat(draft->blobs->fd, draft->name, 0);
    use_space(draft, INT64_MAX);

    pthread_mutex_lock(&draft->blobs->lock);
    LIST_REMOVE(draft, link);
    pthread_mutex_unlock(&draft->blobs->lock);
}

bool drafts_include(struct blobs *blobs, const char *name) {
    struct draft *draft = NULL;
    pthread_mutex_lock(&blobs->lock);
    LIST_FOREACH (draft, &blobs->drafts, link) {
        if (text_equal(draft->name, name) || text_equal(draft->key, name)) break;
    }
    pthread_mutex_unlock(&blobs->lock);
    return draft != NULL;
}
