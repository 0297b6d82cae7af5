/* `restore`: check all of a snapshot, build the library in a folder of its own inside the data
 * folder, and only then move it into place. Restoring a part of a snapshot is in restore_items.c,
 * and fetching one from the bucket is in restore_bucket.c. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/failpoint.h"
#include "cmd/admin/maintenance.h"
#include "cmd/backup/place.h"
#include "cmd/backup/restore_access.h"
#include "cmd/backup/restore_bucket.h"
#include "cmd/backup/restore_items.h"
#include "cmd/backup/restore_selection.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/data_folder.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "store/db/store.h"
#include "store/maintenance/restored_copy.h"

#define STAGING "sleetgarden-restoring"
#define DOWNLOADS "sleetgarden-downloading"

static const char *const moved_parts[] = {"originals", "quarantine", REPO_CONFIG_FILE, STORE_FILE};

struct restore {
    struct cli *cli;
    struct arena *arena;
    const char *repo;
    const char *data;
    const char *staging;
    uid_t caller;        /* reads the backup; the data folder's owner writes the library */
    int data_fd;         /* holds the data folder's lock; else -1 */
    bool is_from_bucket; /* `repo` is then DOWNLOADS in the data folder */

    struct bucket_restore *bucket; /* or NULL */

    struct snapshot_names names;
    const char *name;
    struct snapshot snapshot;
    struct copy_contents contents;
    int64_t total_bytes;
    struct access_review access;

    bool *is_left_out; /* for each file */
    json_t *left_out;
    size_t damaged; /* the others were missing when the snapshot was taken */
};

/* Whether an earlier restore from the bucket was cut off within move_into_place. */
static bool is_half_moved(struct restore *r) {
    return r->is_from_bucket && access(r->repo, F_OK) == 0 &&
           file_size(arena_printf(r->arena, "%s/" STORE_FILE, r->staging)) >= 0 &&
           file_size(arena_printf(r->arena, "%s/" STORE_FILE, r->data)) < 0;
}

/* A fresh file system has a lost+found, and an earlier restore may have been cut off. */
static bool check_empty(struct restore *r, struct err *e) {
    const char **names = NULL;
    if (!folder_list(r->data, r->arena, &names, e)) return errno == ENOENT;
    for (; *names; names++) {
        if (text_equal(*names, "lost+found") || text_equal(*names, STAGING)) continue;
        if (r->is_from_bucket && text_equal(*names, DOWNLOADS)) continue;
        if (is_half_moved(r) && text_index(*names, moved_parts, COUNT(moved_parts)) >= 0) continue;
        return fail(e, ERR_CONFLICT,
                    "%s is not empty, and was left as it is; stop the server and move the folder "
                    "aside, or name another with --data. To restore into a library, choose what "
                    "with --photo, --album or --user",
                    r->data);
    }
    return true;
}

static bool choose_snapshot(struct restore *r, struct err *e) {
    r->name = cli_flag(r->cli, "--snapshot");
    if (!repo_list_to_restore(r->arena, r->repo, r->name, &r->names, e)) return false;
    if (!r->name) r->name = r->names.items[r->names.count - 1];
    return true;
}

static bool open_snapshot(struct restore *r, struct err *e) {
    if (snapshot_load(r->arena, r->repo, r->name, &r->snapshot, e) &&
        snapshot_read(r->arena, &r->snapshot, &r->contents, e)) {
        return true;
    }
    int position = text_index(r->name, r->names.items, r->names.count);
    return position > 0 ? fail(e, e->code, "%s; nothing was restored. Try --snapshot %s", e->text,
                               r->names.items[position - 1])
                        : fail(e, e->code, "%s; nothing was restored", e->text);
}

static void leave_out(struct restore *r, const char *photo_id, const char *problem) {
    json_array_append_new(r->left_out, json_pack("{ss? so}", "photoId", photo_id, "problem",
                                                 client_text(r->cli, problem)));
}

/* The missing files are listed in the order of their hashes, and are asked for in that order. */
static bool was_missing(const char ***next_missing, const char *sha256) {
    while (**next_missing && strcmp(**next_missing, sha256) < 0) ++*next_missing;
    return text_equal(**next_missing, sha256);
}

static bool stays_in_bucket(const struct restore *r, size_t position) {
    return r->bucket && bucket_restore_has_left(r->bucket, position);
}

static void check_files(struct restore *r) {
    struct snapshot *s = &r->snapshot;
    struct err e;
    if (s->config_sha256 &&
        !file_check(snapshot_file(r->arena, s, REPO_CONFIG_FILE), s->config_sha256, &e)) {
        leave_out(r, NULL, e.text);
        s->config_sha256 = NULL;
        r->damaged++;
    }
    const char **next_missing = s->missing;
    r->is_left_out = ARENA_ARRAY(r->arena, bool, r->contents.count);
    for (size_t i = 0; i < r->contents.count; i++) {
        const struct copy_file *file = &r->contents.files[i];
        const char *sha256 = file->blob.sha256;
        if (stays_in_bucket(r, i)) continue;
        struct arena scratch = {0};
        progress_show("check", (int64_t)i, (int64_t)r->contents.count);
        r->is_left_out[i] = !file_check(repo_file(&scratch, r->repo, sha256), sha256, &e);
        arena_release(&scratch);
        if (!r->is_left_out[i]) {
            r->total_bytes += file->blob.size_bytes;
        } else if (was_missing(&next_missing, sha256)) {
            leave_out(r, file->photo_id,
                      r->is_from_bucket ? "it had not reached the bucket"
                                        : "the library had lost it before the backup");
        } else {
            leave_out(r, file->photo_id,
                      r->is_from_bucket ? "it is missing or damaged in the bucket" : e.text);
            r->damaged++;
        }
    }
    progress_clear();
}

/* Makes the data folder if need be, and locks it against a second restore. */
static bool claim_data_folder(struct restore *r, struct err *e) {
    if (r->data_fd >= 0) return true;
    if (!file_make_parents(r->staging, 0, e) || !folder_lock(r->data, &r->data_fd, e)) return false;
    if (!data_folder_become_owner(r->data_fd, r->data, true, e) || !check_empty(r, e)) return false;
    return fchmod(r->data_fd, 0700) == 0 || fail_errno(e, "cannot make %s private", r->data);
}

/* Takes back what an earlier run has moved into place. Those are only links to its downloads. */
static void undo_half_move(struct restore *r) {
    if (!is_half_moved(r)) return;
    for (size_t i = 0; i < COUNT(moved_parts); i++)
        folder_discard(arena_printf(r->arena, "%s/%s", r->data, moved_parts[i]));
}

static bool make_staging(struct restore *r, struct err *e) {
    undo_half_move(r);
    folder_discard(r->staging);
    if (mkdir(r->staging, 0700) != 0) return fail_errno(e, "cannot create %s", r->staging);
    int64_t free_bytes = disk_space_of(r->data_fd).free_bytes;
    if (r->is_from_bucket || r->total_bytes <= free_bytes) return true;
    rmdir(r->staging);
    return fail(e, ERR_FULL, "the library needs %s, but %s has only %s free",
                text_of_size(r->total_bytes).text, r->data, text_of_size(free_bytes).text);
}

static bool stage_file(struct restore *r, const char *from, const char *name, const char *sha256,
                       struct err *e) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", r->staging, name);
    if (!file_make_parents(path, strlen(r->staging), e)) return false;
    if (r->is_from_bucket) return link(from, path) == 0 || fail_errno(e, "cannot create %s", path);

    int fd = -1;
    setfsuid(r->caller);
    bool is_open = file_open(from, &fd, e);
    setfsuid(geteuid());
    return is_open && (file_copy(fd, path, sha256, NULL, e) ||
                       fail(e, e->code, "restoring %s: %s", from, e->text));
}

static bool stage_library(struct restore *r, struct err *e) {
    const struct snapshot *s = &r->snapshot;
    bool ok =
        stage_file(r, snapshot_file(r->arena, s, STORE_FILE), STORE_FILE, s->database_sha256, e);
    if (ok && s->config_sha256) {
        ok = stage_file(r, snapshot_file(r->arena, s, REPO_CONFIG_FILE), REPO_CONFIG_FILE,
                        s->config_sha256, e);
    }
    for (size_t i = 0; ok && i < r->contents.count; i++) {
        if (r->is_left_out[i] || stays_in_bucket(r, i)) continue;
        struct blob blob = r->contents.files[i].blob;
        struct arena scratch = {0};
        progress_show("restore", (int64_t)i, (int64_t)r->contents.count);
        ok = stage_file(r, repo_file(&scratch, r->repo, blob.sha256), blob.key, blob.sha256, e);
        arena_release(&scratch);
    }
    progress_clear();
    return ok;
}

/* A library's first snapshot was taken before the library knew of the backup, so the place comes
 * from the manifest. The folder that is being read is a place too. */
static bool prepare_database(struct restore *r, struct err *e) {
    setfsuid(r->caller);
    struct backup_place here = backup_place_of(r->cli, r->repo);
    setfsuid(geteuid());
    struct restored_place places[] = {{r->snapshot.place, r->snapshot.mount_point},
                                      {here.path, here.mount_point},
                                      {here.real_path, here.mount_point},
                                      {0}};
    struct restored_copy changes = {r->name, r->snapshot.place ? places : places + 1,
                                    r->access.revoked};
    if (r->is_from_bucket) changes.places = &places[COUNT(places) - 1]; /* none */
    return restored_copy_prepare(arena_printf(r->arena, "%s/" STORE_FILE, r->staging), &changes, e);
}

/* The database is moved last, so that no server takes a half-restored folder for a library. */
static bool move_into_place(struct restore *r, struct err *e) {
    for (size_t i = 0; i < COUNT(moved_parts); i++) {
        const char *from = arena_printf(r->arena, "%s/%s", r->staging, moved_parts[i]);
        if (access(from, F_OK) != 0) continue;
        if (!SYS("replica.place", 0, e) || !file_system_sync(r->data, e) ||
            !file_move(from, arena_printf(r->arena, "%s/%s", r->data, moved_parts[i]), e)) {
            return false;
        }
    }
    return true;
}

static void release_data_folder(struct restore *r) {
    if (r->data_fd >= 0) close(r->data_fd);
    r->data_fd = -1;
}

static bool build_library(struct restore *r, struct err *e) {
    bool ok = claim_data_folder(r, e) && make_staging(r, e);
    if (ok) {
        ok = stage_library(r, e) && prepare_database(r, e) && move_into_place(r, e);
        undo_half_move(r);
        folder_discard(r->staging);
    }
    if (ok && r->is_from_bucket) folder_discard(r->repo);
    release_data_folder(r);
    return ok;
}

/* The reconciler queues the thumbnails, which no backup holds, and marks what was left out. A
 * bucket may lack many files that had yet to be sent, and those must not pause the library. */
static bool queue_thumbnails(struct restore *r, struct err *e) {
    /* Purge nothing: the user may want what is in the trash. */
    r->cli->settings.trash_retention_ms = 0;
    json_t *summary = json_object();
    const char *route = r->is_from_bucket ? "/admin/reconcile?acceptLoss=true" : "/admin/reconcile";
    bool ok = reconcile_run_batches(r->cli, route, summary, e);
    json_decref(summary);
    return ok || fail(e, e->code, "the files are restored, but: %s", e->text);
}

static void report(struct restore *r, bool is_restored, bool is_refused) {
    static const struct column columns[] = {{"PHOTO", "photoId"}, {"PROBLEM", "problem"}, {0}};
    const char *config = is_restored && r->snapshot.config_sha256
                             ? arena_printf(r->arena, "%s/" REPO_CONFIG_FILE, r->data)
                             : NULL;
    size_t files = 0;
    for (size_t i = 0; i < r->contents.count; i++) files += !r->is_left_out[i];
    json_t *summary = json_pack(
        "{ss sb sI sI so sO sO sO ss}", "snapshot", r->name, "restored", is_restored, "files",
        (json_int_t)files, "totalBytes", (json_int_t)r->total_bytes, "configFile",
        client_text(r->cli, config), "leftOut", r->left_out, "revokedAccess", r->access.revoked,
        "liveAccess", r->access.live, "accessKnownUntil", r->access.as_of);
    if (!output_as_json(r->cli, summary)) {
        output_done(r->cli, summary, "%s snapshot %s: %zu sound files (%s).",
                    is_restored ? "Restored" : "Checked", r->name, files,
                    text_of_size(r->total_bytes).text);
        if (config) output_done(r->cli, summary, "Its settings are in %s, not yet in use.", config);
        if (json_array_size(r->left_out) > 0) output_table(r->cli, r->left_out, columns, "");
        if (!is_refused) access_review_print(r->cli, &r->access, is_restored);
    }
    json_decref(summary);
}

static bool restore_snapshot(struct restore *r, struct err *e) {
    if (!access_review_make(r->cli, r->repo, &r->names, r->name, &r->access, e)) return false;
    check_files(r);
    bool is_refused = r->damaged > 0 && !cli_flag(r->cli, "--skip-damaged");
    bool restores = !is_refused && !cli_flag(r->cli, "--dry-run");
    if (restores && !(build_library(r, e) && queue_thumbnails(r, e))) return false;
    report(r, restores, is_refused);
    return !is_refused ||
           fail(e, ERR_CHECKSUM,
                "the backup is damaged (%zu of its files), and nothing was restored. Put them back "
                "from another copy, or restore all the rest with --skip-damaged",
                r->damaged);
}

static bool download_snapshot(struct restore *r, struct err *e) {
    r->repo = arena_printf(r->arena, "%s/" DOWNLOADS, r->data);
    r->bucket = check_empty(r, e) ? bucket_restore_open(r->cli, e) : NULL;
    bool ok = r->bucket && claim_data_folder(r, e) &&
              bucket_restore_download(r->bucket, r->repo, &r->names, e);
    if (ok) r->name = r->names.items[0];
    return ok;
}

static bool find_snapshot(struct restore *r, struct err *e) {
    if (r->is_from_bucket) return download_snapshot(r, e);
    return (cli_flag(r->cli, "--dry-run") || check_empty(r, e)) && choose_snapshot(r, e);
}

static bool restore_library(struct cli *cli, struct err *e) {
    struct restore r = {cli,           &cli->arena,
                        cli->words[0], .data = cli->settings.data,
                        .data_fd = -1, .is_from_bucket = cli_flag(cli, "--from-s3") != NULL};
    r.staging = arena_printf(r.arena, "%s/" STAGING, r.data);
    r.caller = geteuid();
    r.left_out = json_array();
    bool ok = find_snapshot(&r, e) && open_snapshot(&r, e) && restore_snapshot(&r, e);
    release_data_folder(&r);
    bucket_restore_close(r.bucket);
    json_decref(r.left_out);
    access_review_release(&r.access);
    return ok;
}

/* A second --photo would otherwise silently take the place of the first. */
static bool check_flags(struct cli *cli, struct err *e) {
    static const char *const selectors[] = {"--photo", "--album", "--user", "--snapshot"};
    for (const struct flag *flag = cli->flags; flag < cli->flags + cli->flag_count; flag++) {
        if (text_index(flag->name, selectors, COUNT(selectors)) < 0) continue;
        if (!*flag->value) return fail_usage(cli, e, "%s needs a value", flag->name);
        if (!text_equal(flag->value, cli_flag(cli, flag->name))) {
            return fail_usage(cli, e, "give %s once; run the command again for another",
                              flag->name);
        }
    }
    if (cli_flag(cli, "--photo") && cli_flag(cli, "--album")) {
        return fail_usage(cli, e, "give either --photo or --album");
    }
    bool is_whole = selection_kind_of(cli) == SELECT_ALL && !cli_flag(cli, "--list");
    if (!is_whole && (cli_flag(cli, "--revoke-access") || cli_flag(cli, "--skip-damaged"))) {
        return fail_usage(cli, e, "--revoke-access and --skip-damaged are for a whole library");
    }
    return true;
}

static bool restore_from_bucket(struct cli *cli, struct err *e) {
    if (cli->words[0]) return fail_usage(cli, e, "give either a folder or --from-s3");
    if (selection_kind_of(cli) != SELECT_ALL || cli_flag(cli, "--dry-run")) {
        return fail_usage(cli, e,
                          "--from-s3 restores a whole library, which may go into a spare folder "
                          "with --data; `replica verify` checks the bucket");
    }
    if (!cli->settings.s3_url) return fail(e, ERR_INVALID, "--from-s3 needs the setting s3_url");
    if (!cli_flag(cli, "--list")) return restore_library(cli, e);

    struct bucket_restore *bucket = bucket_restore_open(cli, e);
    if (bucket) bucket_restore_print_list(bucket);
    bucket_restore_close(bucket);
    return bucket != NULL;
}

bool restore_run(struct cli *cli, struct err *e) {
    if (!check_flags(cli, e)) return false;
    if (cli_flag(cli, "--from-s3")) return restore_from_bucket(cli, e);
    if (!cli->words[0]) return fail_usage(cli, e, "name a backup's folder, or give --from-s3");
    if (cli_flag(cli, "--list")) return restore_list_run(cli, e);
    if (selection_kind_of(cli) != SELECT_ALL) return restore_items_run(cli, e);
    return restore_library(cli, e);
}
