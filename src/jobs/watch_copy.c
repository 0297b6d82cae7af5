/* Takes in one file of the watched folder: opens it, checks the pause and the quota, copies it into
 * quarantine, and runs the three steps of app/ingest/commit.h. If the copy has the bytes that were
 * last taken under that path, it is dropped instead, unless the library has lost them. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "app/ingest/path_ingest.h"
#include "app/ingest/quota.h"
#include "app/photos/trash.h"
#include "app/pipeline/queue.h"
#include "base/id.h"
#include "jobs/watch_scan.h"
#include "model/fingerprint.h"
#include "store/ingest/paths.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"
#include "store/queue/lanes.h"

#define CHUNK_BYTES (256 * KIB)
#define STILL_WRITTEN "It is still being written."

struct file_copy {
    struct watch_scan *scan;
    struct watched_file *file;
    int fd;
    struct path_ingest path_ingest;
    struct blob staged;
    bool has_grown; /* the file starts with the bytes that were last taken under this path */
};

/* Whether any process has the file open for writing, in which case the kernel refuses a read lease.
 * This works only for files that the server's user owns. A writer that opens the file during the
 * lease makes the kernel send a signal, so that is set to SIGURG, which is ignored by default. */
static bool has_writer(int fd) {
    if (fcntl(fd, F_SETSIG, SIGURG) != 0) return false;
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
}

static bool check_unchanged(struct file_copy *t, struct stat *info, struct err *e) {
    if (fstat(t->fd, info) != 0) return fail_errno(e, "It cannot be read");
    return (S_ISREG(info->st_mode) &&
            text_equal(file_fingerprint(&t->scan->arena, info), t->file->fingerprint)) ||
           fail(e, ERR_BUSY, STILL_WRITTEN);
}

static bool check_pause(struct db *db, struct err *e) {
    bool is_paused = false;
    return pauses_has(db, PAUSE_UPLOADS, &is_paused, e) &&
           (!is_paused || fail(e, ERR_PAUSED, "An admin has paused uploads."));
}

/* Past the quota, even a duplicate is refused. To recognise one the file must be read, and each
 * scan would then read every file that does not fit. */
static bool admit(struct db *db, void *context, struct err *e) {
    struct file_copy *t = context;
    struct version *v = &t->path_ingest.commit.upload;
    v->size_bytes = t->staged.size_bytes;
    return check_pause(db, e) && quota_check(db, v, e);
}

static bool copy(struct file_copy *t, struct spool *spool, struct digest *whole,
                 struct digest *beginning, struct err *e) {
    char *chunk = arena_new(&t->scan->arena, CHUNK_BYTES);
    for (int64_t at = 0; at < t->staged.size_bytes;) {
        ssize_t size = read(t->fd, chunk, (size_t)SMALLER(CHUNK_BYTES, t->staged.size_bytes - at));
        if (size < 0) return fail_errno(e, "It cannot be read");
        if (size == 0 || t->scan->is_stopping) return fail(e, ERR_BUSY, STILL_WRITTEN);
        int64_t known_bytes = LARGER(t->file->known.size_bytes - at, 0);
        digest_add(whole, chunk, (size_t)size);
        digest_add(beginning, chunk, (size_t)SMALLER(known_bytes, size));
        if (!spool_write(spool, chunk, (size_t)size, e)) return false;
        at += size;
    }
    return true;
}

static bool copy_and_hash(struct file_copy *t, struct spool *spool, struct err *e) {
    const struct path_entry *known = &t->file->known;
    struct digest *whole = digest_open(DIGEST_SHA256);
    struct digest *beginning = digest_open(DIGEST_SHA256);
    bool ok = copy(t, spool, whole, beginning, e);
    t->staged.sha256 = arena_text(&t->scan->arena, digest_result(whole).hex);
    t->has_grown = known->size_bytes < t->staged.size_bytes &&
                   text_equal(digest_result(beginning).hex, known->sha256);
    digest_close(whole);
    digest_close(beginning);
    return ok;
}

static bool find_duplicate(struct db *db, void *context, struct err *e) {
    struct file_copy *t = context;
    return path_ingest_read(db, &t->path_ingest, t->staged, e);
}

/* If a writer paused for longer than watch_settle, an earlier scan took only the start of this
 * file. That fragment is unpaired from its companions, so that they can pair with the whole file.
 * If it could not be rendered, it goes to the trash. */
static bool drop_fragment(struct db *db, const struct file_copy *t, struct err *e) {
    const struct path_entry *known = &t->file->known;
    struct photo_view view;
    if (!t->has_grown || !known->is_origin || !known->photo_id) return true;
    if (!photos_find(db, known->photo_id, ANY_OWNER, &view, e)) return e->code == ERR_NOT_FOUND;
    struct version *v = &view.current;
    if (v->photo.deleted_ms) return true;
    if (!companions_free(db, v->photo.key, e)) return false;
    return v->status != STATUS_FAILED ||
           (queue_withdraw(db, v, consumers_that_gate_ready(), e) && trash_put(db, v, e));
}

static bool follow_rename(struct db *db, const struct file_copy *t, struct err *e) {
    if (t->file->known.key) return true;
    for (struct vanished *v = t->file->vanished; v; v = v->next) {
        if (!text_equal(v->entry.sha256, t->staged.sha256)) continue;
        struct path_entry entry;
        if (!allow_missing(paths_find(db, &v->entry.path, &entry, e), e)) return false;
        if (entry.key) return path_ingest_move(db, &entry, &t->file->known.path, e);
    }
    return true;
}

static bool record(struct db *db, void *context, struct err *e) {
    struct file_copy *t = context;
    return check_pause(db, e) && drop_fragment(db, t, e) && follow_rename(db, t, e) &&
           path_ingest_write(db, &t->path_ingest, e);
}

/* The bytes are unchanged, as after a chmod or a touch, so only the fingerprint is updated. A
 * commit would retry a failed photo, or bring back bytes that the owner has replaced. */
static bool save_fingerprint(struct db *db, void *context, struct err *e) {
    struct file_copy *t = context;
    t->path_ingest.entry = t->file->known;
    t->path_ingest.entry.fingerprint = t->file->fingerprint;
    return paths_save(db, &t->path_ingest.entry, e);
}

static bool commit_copy(struct file_copy *t, struct spool *spool, struct err *e) {
    struct watch_scan *s = t->scan;
    return spool_finish(spool, e) && watch_scan_read(s, find_duplicate, t, e) &&
           commit_check(s->library->blobs, &t->path_ingest.commit, e) &&
           watch_scan_write(s, record, t, e);
}

static bool take_open_file(struct file_copy *t, struct err *e) {
    struct watch_scan *s = t->scan;
    struct blobs *blobs = s->library->blobs;
    int64_t max_bytes = s->library->settings->max_upload_bytes;
    struct stat info;
    if (!check_unchanged(t, &info, e)) return false;
    if (has_writer(t->fd)) return fail(e, ERR_BUSY, STILL_WRITTEN);
    if (info.st_size > max_bytes) {
        return fail(e, ERR_TOO_LARGE, "It is larger than the limit of %s (max_upload).",
                    text_of_size(max_bytes).text);
    }

    t->path_ingest = path_ingest_new(&s->arena, &s->owner, &t->file->known.path, &s->cause);
    t->path_ingest.entry.fingerprint = t->file->fingerprint;
    int64_t modified_ms = file_modified_ms(&info);
    if (modified_ms) path_ingest_date(&t->path_ingest, modified_ms);
    t->staged = (struct blob){t->path_ingest.commit.upload.storage_key, info.st_size, NULL};
    if (!watch_scan_read(s, admit, t, e)) return false;

    struct spool *spool = spool_open(blobs, t->staged.key, 0, info.st_size, e);
    if (!spool) return false;
    bool ok = copy_and_hash(t, spool, e) && check_unchanged(t, &info, e);
    bool is_new = t->file->known.is_lost || !text_equal(t->staged.sha256, t->file->known.sha256);
    if (ok && is_new) ok = commit_copy(t, spool, e);
    if (ok && !is_new) ok = watch_scan_write(s, save_fingerprint, t, e);
    spool_close(spool, ok && is_new);
    return ok;
}

/* O_NONBLOCK, in case a pipe has taken the file's place since it was listed. */
bool watch_scan_take(struct watch_scan *s, struct watched_file *file, struct err *e) {
    int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    struct file_copy t = {s, file, .fd = openat(file->folder_fd, file->known.path.name, flags)};
    if (t.fd < 0 && errno == EAGAIN) return fail(e, ERR_BUSY, STILL_WRITTEN); /* Samba's lease */
    if (t.fd < 0) return fail_errno(e, "It cannot be read");

    struct cause of_scan = s->cause;
    s->cause.correlation_id = s->cause.causation_id = id_new(&s->arena);
    bool ok = take_open_file(&t, e);
    s->cause = of_scan;
    close(t.fd);
    if (ok) file->known = t.path_ingest.entry;
    s->taken_count += ok;
    return ok;
}
