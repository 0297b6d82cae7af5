/* `backup`: pin the files, fetch the database, then fetch each file that it names and the backup
 * folder lacks. So a snapshot is the library at one moment, whatever happens to it meanwhile. */
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/maintenance/maintenance_runs.h"
#include "base/clock.h"
#include "base/disk.h"
#include "base/durable.h"
#include "cmd/admin/maintenance.h"
#include "cmd/backup/place.h"
#include "cmd/backup/prune.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/config.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "store/db/store.h"

#define REREAD_ALL_MAX_BYTES (8 * GIB)
#define REREAD_RUNS 7

struct backup {
    struct cli *cli;
    struct arena *arena;
    const char *repo;
    uid_t caller; /* reads the config file, whoever writes the backup */
    int repo_fd;  /* holds the folder's lock */
    struct backup_place place;
    struct snapshot_names earlier;
    struct snapshot snapshot;
    int64_t number;
    const char *name;
    struct copy_contents contents;
    int64_t total_bytes;

    int64_t copied;
    int64_t copied_bytes;
    int64_t reread;
    int64_t replaced;
    size_t newly_lost;
    json_t *missing;
    struct prune_result pruned;
    bool has_pruned_files;
};

static void choose_name(struct backup *b) {
    const char *last = b->earlier.count ? b->earlier.items[b->earlier.count - 1] : "0";
    struct time_text now = clock_rfc3339(clock_wall_ms());
    b->number = strtoll(last, NULL, 10) + 1;
    b->name = arena_printf(b->arena, "%06lld-%.13s%.2s%.2sZ", (long long)b->number, now.text,
                           now.text + 14, now.text + 17);
}

static bool has_space(const struct backup *b, int64_t size_bytes) {
    return size_bytes <= disk_space_of(b->repo_fd).free_bytes - b->cli->settings.min_free_bytes;
}

/* If space is short, this first removes the files that no snapshot needs. That otherwise happens
 * only after a new snapshot, so deleting old snapshots from a full disk would free nothing. It
 * removes no snapshot. */
static bool make_space(struct backup *b, int64_t size_bytes, struct err *e) {
    if (has_space(b, size_bytes)) return true;
    bool may_prune = b->earlier.count > 0 && !b->has_pruned_files;
    b->has_pruned_files = b->contents.files != NULL;
    if (may_prune && prune_files(b->repo, &b->contents, e) && has_space(b, size_bytes)) return true;
    return fail(e, ERR_FULL,
                "the snapshot needs %s more, but the disk of %s has %s free, and %s must stay free "
                "(min_free). Make space, or delete the folders of its oldest snapshots",
                text_of_size(size_bytes).text, b->repo,
                text_of_size(disk_space_of(b->repo_fd).free_bytes).text,
                text_of_size(b->cli->settings.min_free_bytes).text);
}

/* The copy is about as large as the database's file. make_space_for_files checks again. */
static bool make_space_for_database(struct backup *b, struct err *e) {
    const char *path = arena_printf(b->arena, "%s/" STORE_FILE, b->cli->settings.data);
    return make_space(b, LARGER(file_size(path), 0), e);
}

static bool make_space_for_files(struct backup *b, struct err *e) {
    int64_t size_bytes = 0;
    const struct copy_file *files = b->contents.files;
    for (size_t i = 0; i < b->contents.count; i++) {
        struct blob blob = files[i].blob;
        bool is_repeat = i > 0 && text_equal(blob.sha256, files[i - 1].blob.sha256);
        if (is_repeat || files[i].is_known_lost) continue;
        struct arena scratch = {0};
        if (file_size(repo_file(&scratch, b->repo, blob.sha256)) < 0) size_bytes += blob.size_bytes;
        arena_release(&scratch);
    }
    return make_space(b, size_bytes, e);
}

static bool fetch_database(struct backup *b, struct err *e) {
    struct snapshot *s = &b->snapshot;
    struct file_digest digest;
    const char *path = snapshot_file(b->arena, s, STORE_FILE);
    if (!file_download(b->cli, "/admin/backup/database", path, NULL, &digest, e)) return false;
    s->database_sha256 = arena_text(b->arena, digest.sha256.hex);
    if (!snapshot_read(b->arena, s, &b->contents, e) || !copy_check(path, e)) return false;

    s->library_id = b->contents.lineage.library_id;
    s->place = b->place.path;
    s->mount_point = b->place.mount_point;
    s->missing = ARENA_ARRAY(b->arena, const char *, b->contents.count + 1);
    for (size_t i = 0; i < b->contents.count; i++) {
        b->total_bytes += b->contents.files[i].blob.size_bytes;
    }
    return true;
}

/* Refuses a folder with another library's snapshots. Otherwise a new, empty library could mix its
 * snapshots with all that is left of a lost one. */
static bool check_same_library(struct backup *b, struct err *e) {
    for (size_t i = 0; i < b->earlier.count; i++) {
        struct snapshot other;
        if (snapshot_load(b->arena, b->repo, b->earlier.items[i], &other, e) &&
            !text_equal(other.library_id, b->snapshot.library_id)) {
            return fail(e, ERR_CONFLICT,
                        "%s holds backups of another library, and was left as it is; `restore` "
                        "them, or name another folder",
                        b->repo);
        }
    }
    return true;
}

/* Tells the library that a backup has begun. This comes after the database is copied, or the copy
 * would record a backup that never ended. A failure stops nothing, since a library that cannot be
 * written needs its backup all the more. */
static void report_start(struct backup *b) {
    json_t *answer = NULL;
    struct err e;
    json_t *body = json_pack("{sb}", "running", true);
    if (!client_call(b->cli, "PUT", "/admin/chores/backup", body, &answer, &e)) {
        fprintf(stderr, "The library could not note that a backup has begun: %s\n", e.text);
    }
}

/* Whether the line gives one of the bucket's secrets, even in a comment. A line that names a file
 * for one does not. */
static bool has_bucket_secret(const char *line) {
    static const char *const patterns[] = {"*s3[-_]access[-_]key[!-_]*",
                                           "*s3[-_]secret[-_]key[!-_]*", "*s3[-_]passphrase[!-_]*"};
    for (size_t i = 0; i < COUNT(patterns); i++) {
        if (fnmatch(patterns[i], line, FNM_CASEFOLD) == 0) return true;
    }
    return false;
}

/* Replaces *fd with a file in memory that lacks the bucket's secrets. Whoever took the backup's
 * disk could otherwise read and delete the off-site copy too. */
static bool leave_out_secrets(int *fd, struct err *e) {
    FILE *file = fdopen(*fd, "r");
    if (!file) die("cannot allocate a stream");
    *fd = memfd_create("config", MFD_CLOEXEC);
    bool ok = *fd >= 0;
    char *line = NULL;
    for (size_t capacity = 0; ok && getline(&line, &capacity, file) > 0;) {
        const char *kept =
            has_bucket_secret(line) ? "# A secret of the bucket was left out here.\n" : line;
        ok = durable_write(*fd, kept, strlen(kept)) == 0;
    }
    ok = (ok && !ferror(file) && lseek(*fd, 0, SEEK_SET) == 0) ||
         fail_errno(e, "cannot copy the config file");
    free(line);
    fclose(file);
    if (!ok && *fd >= 0) close(*fd);
    return ok;
}

static bool copy_config(struct backup *b, struct err *e) {
    const char *file = config_file(b->cli);
    uid_t writer = (uid_t)setfsuid(b->caller);
    int fd = -1;
    bool has_file = file && file_size(file) >= 0;
    bool is_open = has_file && file_open(file, &fd, e);
    setfsuid(writer);
    if (!is_open) return !has_file;

    struct file_digest digest;
    const char *path = snapshot_file(b->arena, &b->snapshot, REPO_CONFIG_FILE);
    if (!leave_out_secrets(&fd, e) || !file_copy(fd, path, NULL, &digest, e)) return false;
    b->snapshot.config_sha256 = arena_text(b->arena, digest.sha256.hex);
    return file_check(path, digest.sha256.hex, e);
}

/* A large backup is reread in parts, so that each file is checked once in seven runs. */
static bool is_due_for_rereading(const struct backup *b, size_t position) {
    const char *sha256 = b->contents.files[position].blob.sha256;
    return b->total_bytes <= REREAD_ALL_MAX_BYTES || cli_flag(b->cli, "--verify") ||
           (strtoll(sha256 + SHA256_DIGITS - 4, NULL, 16) + b->number) % REREAD_RUNS == 0;
}

static void note_missing(struct backup *b, const struct copy_file *file, const char *problem) {
    b->snapshot.missing[json_array_size(b->missing)] = file->blob.sha256;
    b->newly_lost += !file->is_known_lost;
    json_array_append_new(b->missing,
                          json_pack("{ss ss so}", "photoId", file->photo_id, "storageKey",
                                    file->blob.key, "problem", client_text(b->cli, problem)));
}

static bool save_file(struct backup *b, size_t position, struct arena *scratch, struct err *e) {
    const struct copy_file *file = &b->contents.files[position];
    struct blob blob = file->blob;
    const char *path = repo_file(scratch, b->repo, blob.sha256);
    int64_t found_bytes = file_size(path);
    if (found_bytes == blob.size_bytes) {
        if (!is_due_for_rereading(b, position)) return true;
        b->reread++;
        if (file_check(path, blob.sha256, e)) return true;
    }

    const char *route = arena_printf(scratch, "/admin/backup/files/%s?size=%lld", blob.key,
                                     (long long)blob.size_bytes);
    if (!file->is_known_lost && !make_space(b, blob.size_bytes, e)) return false;
    if (!file_make_parents(path, strlen(b->repo), e)) return false;
    if (!file_download(b->cli, route, path, blob.sha256, NULL, e)) {
        bool is_lost = e->code == ERR_NOT_FOUND || e->code == ERR_CHECKSUM;
        if (is_lost) note_missing(b, file, e->text);
        return is_lost;
    }
    b->copied++;
    b->copied_bytes += blob.size_bytes;
    b->replaced += found_bytes >= 0;
    return file_check(path, blob.sha256, e);
}

static bool save_files(struct backup *b, struct err *e) {
    bool ok = true;
    int64_t done_bytes = 0;
    for (size_t i = 0; ok && i < b->contents.count; i++) {
        struct arena scratch = {0};
        progress_show("backup", done_bytes, b->total_bytes);
        ok = save_file(b, i, &scratch, e);
        done_bytes += b->contents.files[i].blob.size_bytes;
        arena_release(&scratch);
    }
    progress_clear();
    return ok;
}

static bool fill_snapshot(struct backup *b, struct err *e) {
    if (!make_space_for_database(b, e) || !fetch_database(b, e) || !check_same_library(b, e))
        return false;
    report_start(b);
    return make_space_for_files(b, e) && copy_config(b, e) && save_files(b, e);
}

static bool take_snapshot(struct backup *b, struct err *e) {
    if (!repo_list(b->arena, b->repo, &b->earlier, e)) return false;
    choose_name(b);
    b->place = backup_place_of(b->cli, b->repo);
    if (!snapshot_begin(b->arena, b->repo, &b->snapshot, e) || !fill_snapshot(b, e) ||
        !snapshot_publish(b->arena, b->repo, &b->snapshot, b->name, e)) {
        folder_discard(b->snapshot.folder);
        return false;
    }
    if (!backup_place_remember(b->cli, &b->place, e)) {
        fprintf(stderr, "The library could not note where this backup is: %s\n", e->text);
    }
    return true;
}

static void print_summary(struct backup *b, json_t *ahead) {
    static const struct column columns[] = {
        {"NOT SAVED", "photoId"}, {"FILE", "storageKey"}, {"WHY", "problem"}, {0}};
    printf("Snapshot %s has %zu files (%s). Copied and checked: %lld (%s).\n", b->name,
           b->contents.count - json_array_size(b->missing), text_of_size(b->total_bytes).text,
           (long long)b->copied, text_of_size(b->copied_bytes).text);
    if (b->replaced > 0) {
        printf("%lld of those had been damaged in the backup. Check its disk.\n",
               (long long)b->replaced);
    }
    printf("Snapshots kept: %zu. Removed: %zu.\n", b->pruned.kept, b->pruned.removed);
    if (json_array_size(ahead) > 0) {
        puts("These hold changes that this library lacks, as after a restore of an earlier "
             "snapshot.\nThey are kept until you delete their folders:");
    }
    for (size_t i = 0; i < json_array_size(ahead); i++) {
        printf("  %s\n", json_string_value(json_array_get(ahead, i)));
    }
    if (json_array_size(b->missing) > 0) output_table(b->cli, b->missing, columns, "");
}

static void report(struct backup *b) {
    json_t *ahead = json_array();
    for (const char **name = b->pruned.ahead; name && *name; name++) {
        json_array_append_new(ahead, client_text(b->cli, *name));
    }
    /* clang-format off */
    json_t *summary = json_pack("{ss sI sI sI sI sI sI sO sI sI so}",
        "snapshot", b->name,
        "files", (json_int_t)b->contents.count,
        "totalBytes", (json_int_t)b->total_bytes,
        "copied", (json_int_t)b->copied,
        "copiedBytes", (json_int_t)b->copied_bytes,
        "reread", (json_int_t)b->reread,
        "replaced", (json_int_t)b->replaced,
        "missing", b->missing,
        "snapshotsKept", (json_int_t)b->pruned.kept,
        "snapshotsRemoved", (json_int_t)b->pruned.removed,
        "snapshotsAhead", ahead);
    /* clang-format on */
    if (!output_as_json(b->cli, summary)) print_summary(b, ahead);
    json_decref(summary);
}

/* Prunes the older snapshots, unless the new one lacks files that were not known to be lost. After
 * a failure here the new snapshot is still worth having, but the admin should look, and may need
 * the older ones. */
static bool prune_unless_lossy(struct backup *b, struct err *e) {
    b->pruned.kept = b->earlier.count + 1;
    if (b->newly_lost > 0) {
        return fail(
            e, ERR_IO,
            "the snapshot is saved, but lacks %zu of the library's files, which are missing "
            "or damaged; run `sleetgarden fsck`. No older snapshot was removed",
            b->newly_lost);
    }
    return prune_snapshots(b->arena, b->repo, &b->cli->settings.backup_keep, &b->contents.lineage,
                           &b->pruned, e) ||
           fail(e, e->code, "the snapshot is saved, but the older ones could not be pruned: %s",
                e->text);
}

/* Under root, a backup folder that belongs to the library's owner is written as that owner. Files
 * of root's would lock the nightly timer out of it, and root would follow any link that the owner
 * had put there. */
static void write_as_owner_if_theirs(struct backup *b) {
    struct stat info;
    bool is_found =
        stat(b->repo, &info) == 0 || stat(dirname(arena_text(b->arena, b->repo)), &info) == 0;
    if (!is_found || info.st_uid != geteuid()) return;
    setfsuid(geteuid());
    setfsgid(getegid());
}

static bool back_up(struct backup *b, struct err *e) {
    write_as_owner_if_theirs(b);
    if (!cli_flag(b->cli, "--init") && !backup_place_check(b->cli, b->repo, e)) return false;
    if (!folder_claim(b->cli, b->repo, &b->repo_fd, e) || !take_snapshot(b, e)) return false;
    bool ok = prune_unless_lossy(b, e);
    report(b);
    return ok;
}

/* Writes the outcome into the data folder directly, for when no server can record it: the library
 * could not be opened, its server has gone away, or the server runs on a copy. The next server
 * finds the file. */
static void record_in_data_folder(struct cli *cli, const char *problem) {
    setfsuid(geteuid());
    setfsgid(getegid());
    if (file_size(arena_printf(&cli->arena, "%s/" STORE_FILE, cli->settings.data)) < 0) return;
    struct library library = {.settings = &cli->settings};
    struct err e;
    if (!maintenance_keep_problem(&library, MAINTENANCE_BACKUP, problem, &e) && problem) {
        fputs("The failure could not be noted in the data folder.\n", stderr);
    }
}

bool backup_run(struct cli *cli, struct err *e) {
    struct backup b = {cli, &cli->arena,
                       .repo = cli->words[0] ? cli->words[0] : cli->settings.backup_dir,
                       .caller = geteuid(), .repo_fd = -1};
    if (!b.repo) return fail_usage(cli, e, "name a folder, or set backup_dir");

    int pin_fd = -1;
    b.missing = json_array();
    bool is_open = client_open_to_read(cli, &pin_fd, e);
    bool ok = is_open && back_up(&b, e);
    json_decref(b.missing);

    /* The pin is released first, so that the commit of the report below starts the removals that
     * the pin held up. */
    if (pin_fd >= 0) close(pin_fd);
    const char *problem = ok ? NULL : e->text;
    if (!ok || client_is_on_copy(cli)) record_in_data_folder(cli, problem);
    if (is_open) maintenance_run_report(cli, "backup", problem);
    if (b.repo_fd >= 0) close(b.repo_fd);
    return ok;
}
