#include "cmd/backup/restore_bucket.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "app/replica/snapshots.h"
#include "base/disk.h"
#include "base/failpoint.h"
#include "blob/blobs.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "store/db/store.h"
#include "store/replica/replica_originals.h"

#define DOWNLOADERS 4
#define PROGRESS_EVERY_US 50000

struct bucket_restore {
    struct cli *cli;
    struct arena *arena;
    struct bucket bucket;
    struct bucket_snapshots snapshots;
    size_t chosen;

    const char *repo;
    struct copy_contents contents;
    bool *stays;     /* for each file: it is not to be downloaded */
    bool *is_absent; /* for each file: the bucket has no good copy */

    /* What the downloading threads share. */
    atomic_size_t next;
    atomic_llong done_bytes;
    atomic_int running;
    atomic_bool has_failed;
    struct err error; /* of the thread that set has_failed */
};

static bool choose_snapshot(struct bucket_restore *b, struct err *e) {
    const struct bucket_snapshots *list = &b->snapshots;
    const char *wanted = cli_flag(b->cli, "--snapshot");
    if (list->count == 0) return fail(e, ERR_NOT_FOUND, "the bucket has no snapshot yet");
    int position = wanted ? text_index(wanted, list->names, list->count) : (int)list->count - 1;
    b->chosen = (size_t)position;
    return position >= 0 ||
           fail(e, ERR_NOT_FOUND, "there is no snapshot \"%s\"; --list names them", wanted);
}

struct bucket_restore *bucket_restore_open(struct cli *cli, struct err *e) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) die("cannot start libcurl");
    struct bucket_restore *b = ARENA_NEW(&cli->arena, struct bucket_restore);
    b->cli = cli;
    b->arena = &cli->arena;
    b->bucket.s3 = s3_open(&cli->settings, NULL);
    if (bucket_unlock(&b->bucket, &cli->settings, e) &&
        bucket_snapshots_list(&b->bucket, b->arena, &b->snapshots, e) && choose_snapshot(b, e)) {
        return b;
    }
    bucket_restore_close(b);
    return NULL;
}

void bucket_restore_close(struct bucket_restore *b) {
    if (b) s3_close(b->bucket.s3);
}

void bucket_restore_print_list(struct bucket_restore *b) {
    static const struct column columns[] = {{"SNAPSHOT", "snapshot"}, {0}};
    json_t *rows = json_array();
    for (size_t i = 0; i < b->snapshots.count; i++)
        json_array_append_new(rows, json_pack("{ss}", "snapshot", b->snapshots.names[i]));
    output_table(b->cli, rows, columns, "");
    json_decref(rows);
}

/* It needs no temporary name and no sync: a later run checks the hash of each file that it finds,
 * and the whole disk is synced before the library is moved into place. */
static bool download_file(struct bucket *bucket, struct blob object, const char *path,
                          struct err *e) {
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return fail_errno(e, "cannot create %s", path);
    bool ok = SYS("replica.restore", 0, e) && bucket_get_file(bucket, object, fd, e);
    close(fd);
    if (!ok) unlink(path);
    return ok;
}

static bool download_database(struct bucket_restore *b, const char *name, struct snapshot *s,
                              struct err *e) {
    struct bucket_manifest manifest;
    if (!snapshot_begin(b->arena, b->repo, s, e) ||
        !bucket_snapshot_open(&b->bucket, b->arena, name, &manifest, e) ||
        !download_file(&b->bucket, manifest.database, snapshot_file(b->arena, s, STORE_FILE), e)) {
        return false;
    }
    struct lineage lineage;
    const char *path = snapshot_file(b->arena, s, STORE_FILE);
    if (!copy_read_lineage(path, b->arena, &lineage, e)) return false;
    s->library_id = lineage.library_id;
    s->database_sha256 = manifest.database.sha256;
    s->missing = ARENA_NEW(b->arena, const char *);
    return true;
}

static bool is_repeat(const struct bucket_restore *b, size_t i) {
    const struct copy_file *files = b->contents.files;
    return i > 0 && text_equal(files[i].blob.sha256, files[i - 1].blob.sha256);
}

static bool download_original(struct bucket_restore *b, struct bucket *bucket, size_t i,
                              struct arena *a, struct err *e) {
    struct blob blob = b->contents.files[i].blob;
    const char *path = repo_file(a, b->repo, blob.sha256);
    if (b->stays[i]) {
        struct blob object = bucket_original(bucket, a, blob.sha256, blob.size_bytes);
        b->is_absent[i] = !bucket_check_size(bucket, object, e);
        return !b->is_absent[i] || is_object_lost(e);
    }
    if (file_size(path) == blob.size_bytes && file_check(path, blob.sha256, e)) return true;
    if (!file_make_parents(path, strlen(b->repo), e)) return false;
    if (download_file(bucket, bucket_original(bucket, a, blob.sha256, blob.size_bytes), path, e))
        return true;
    b->is_absent[i] = is_object_lost(e);
    return b->is_absent[i];
}

static void *download_some(void *context) {
    struct bucket_restore *b = context;
    struct bucket bucket = {s3_open(&b->cli->settings, &b->has_failed), b->bucket.keys};
    for (size_t i; !b->has_failed && (i = b->next++) < b->contents.count;) {
        if (is_repeat(b, i)) continue;
        struct arena scratch = {0};
        struct err e;
        if (!download_original(b, &bucket, i, &scratch, &e) &&
            !atomic_exchange(&b->has_failed, true)) {
            b->error = e;
        }
        b->done_bytes += b->contents.files[i].blob.size_bytes;
        arena_release(&scratch);
    }
    s3_close(bucket.s3);
    b->running--;
    return NULL;
}

static bool check_space(struct bucket_restore *b, int64_t *total_bytes, struct err *e) {
    int64_t needed_bytes = 0;
    for (size_t i = 0; i < b->contents.count; i++) {
        if (is_repeat(b, i)) continue;
        struct blob blob = b->contents.files[i].blob;
        struct arena scratch = {0};
        *total_bytes += blob.size_bytes;
        if (!b->stays[i])
            needed_bytes +=
                blob.size_bytes - LARGER(file_size(repo_file(&scratch, b->repo, blob.sha256)), 0);
        arena_release(&scratch);
    }
    int fd = open(b->repo, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return fail_errno(e, "cannot open %s", b->repo);
    int64_t free_bytes = disk_space_of(fd).free_bytes;
    close(fd);
    return needed_bytes <= free_bytes ||
           fail(e, ERR_FULL, "the library needs %s more, but %s has only %s free",
                text_of_size(needed_bytes).text, b->cli->settings.data,
                text_of_size(free_bytes).text);
}

static bool download_originals(struct bucket_restore *b, struct err *e) {
    int64_t total_bytes = 0;
    if (!check_space(b, &total_bytes, e)) return false;
    b->is_absent = ARENA_ARRAY(b->arena, bool, b->contents.count);
    b->running = DOWNLOADERS;
    pthread_t threads[DOWNLOADERS];
    for (size_t i = 0; i < DOWNLOADERS; i++) {
        if (pthread_create(&threads[i], NULL, download_some, b) != 0) die("cannot start a thread");
    }
    do {
        progress_show("download", b->done_bytes, total_bytes);
        usleep(PROGRESS_EVERY_US);
    } while (b->running > 0);
    for (size_t i = 0; i < DOWNLOADERS; i++) pthread_join(threads[i], NULL);
    progress_clear();
    return !b->has_failed ||
           fail(e, b->error.code, "%s. Run the same command again to go on from here",
                b->error.text);
}

/* Bytes that an upload in quarantine shares are needed on the disk. */
static bool choose_what_stays(struct bucket_restore *b, const struct snapshot *s, struct err *e) {
    size_t count = b->contents.count;
    b->stays = ARENA_ARRAY(b->arena, bool, count);
    if (b->cli->settings.local_originals_bytes == SETTING_NEVER) return true;
    struct db *copy = copy_open(snapshot_file(b->arena, s, STORE_FILE), b->arena, e);
    bool ok = copy != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        struct blob blob = b->contents.files[i].blob;
        if (blob_is_in_quarantine(blob.key) || (i + 1 < count && is_repeat(b, i + 1))) continue;
        struct original original;
        ok = allow_missing(originals_find(copy, blob.sha256, &original, e), e);
        b->stays[i] = original.is_evicted;
    }
    copy_close(copy);
    return ok;
}

bool bucket_restore_has_left(const struct bucket_restore *b, size_t position) {
    return b->stays[position] && !b->is_absent[position];
}

static bool list_never_sent(struct bucket_restore *b, struct snapshot *s, struct err *e) {
    struct db *copy = copy_open(snapshot_file(b->arena, s, STORE_FILE), b->arena, e);
    s->missing = ARENA_ARRAY(b->arena, const char *, b->contents.count + 1);
    const char **next = s->missing;
    bool ok = copy != NULL;
    for (size_t i = 0; ok && i < b->contents.count; i++) {
        if (!b->is_absent[i]) continue;
        const char *sha256 = b->contents.files[i].blob.sha256;
        struct original original;
        ok = allow_missing(originals_find(copy, sha256, &original, e), e);
        if (!original.is_replicated) *next++ = sha256;
    }
    copy_close(copy);
    return ok;
}

static bool download_chosen(struct bucket_restore *b, struct err *e) {
    const char *name = b->snapshots.names[b->chosen];
    struct snapshot s;
    if (download_database(b, name, &s, e)) {
        return snapshot_read(b->arena, &s, &b->contents, e) && choose_what_stays(b, &s, e) &&
               download_originals(b, e) && list_never_sent(b, &s, e) &&
               snapshot_publish(b->arena, b->repo, &s, name, e);
    }
    if (!is_object_lost(e)) return false;
    const char *advice = b->chosen > 0 ? arena_printf(b->arena, ". Try --snapshot %s",
                                                      b->snapshots.names[b->chosen - 1])
                                       : "";
    return fail(e, ERR_CHECKSUM, "snapshot %s is damaged, and nothing was restored%s", name,
                advice);
}

bool bucket_restore_download(struct bucket_restore *b, const char *repo,
                             struct snapshot_names *names, struct err *e) {
    b->repo = repo;
    const char *earlier_run = arena_printf(b->arena, "%s/snapshots", repo);
    folder_discard(earlier_run);
    if (!file_make_parents(earlier_run, strlen(b->cli->settings.data), e) || !download_chosen(b, e))
        return false;
    *names = (struct snapshot_names){ARENA_ARRAY(b->arena, const char *, 2), 1};
    names->items[0] = b->snapshots.names[b->chosen];
    if (b->chosen + 1 == b->snapshots.count) return true;

    struct snapshot newest;
    const char *name = b->snapshots.names[b->snapshots.count - 1];
    if (!download_database(b, name, &newest, e)) return is_object_lost(e);
    names->items[names->count++] = name;
    return snapshot_publish(b->arena, repo, &newest, name, e);
}
