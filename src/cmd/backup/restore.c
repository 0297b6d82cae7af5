/* `restore`: check all of a snapshot, build the library in a folder of its own inside the data
 * folder, and only then move it into place. Restoring a part of a snapshot is in restore_items.c.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "cmd/admin/maintenance.h"
#include "cmd/backup/place.h"
#include "cmd/backup/restore_access.h"
#include "cmd/backup/restore_items.h"
#include "cmd/backup/restore_selection.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/data_folder.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "store/db/store.h"
#include "store/maintenance/restored_copy.h"

#define STAGING "sleetgarden-restoring"

struct restore {
    struct cli *cli;
    struct arena *arena;
    const char *repo;
    const char *data;
    const char *staging;
    uid_t caller; /* reads the backup; the data folder's owner writes the library */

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

/* A fresh file system has a lost+found, and an earlier restore may have been cut off. */
static bool check_empty(struct restore *r, struct err *e) {
    const char **names = NULL;
    if (!folder_list(r->data, r->arena, &names, e)) return errno == ENOENT;
    for (; *names; names++) {
        if (text_equal(*names, "lost+found") || text_equal(*names, STAGING)) continue;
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

static bool was_missing(const struct restore *r, const char *sha256) {
    const char **hash = r->snapshot.missing;
    while (*hash && !text_equal(*hash, sha256)) hash++;
    return *hash;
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
    r->is_left_out = ARENA_ARRAY(r->arena, bool, r->contents.count);
    for (size_t i = 0; i < r->contents.count; i++) {
        const struct copy_file *file = &r->contents.files[i];
        const char *sha256 = file->blob.sha256;
        struct arena scratch = {0};
        progress_show("check", (int64_t)i, (int64_t)r->contents.count);
        r->is_left_out[i] = !file_check(repo_file(&scratch, r->repo, sha256), sha256, &e);
        arena_release(&scratch);
        if (!r->is_left_out[i]) {
            r->total_bytes += file->blob.size_bytes;
        } else if (was_missing(r, sha256)) {
            leave_out(r, file->photo_id, "the library had lost it before the backup");
        } else {
            leave_out(r, file->photo_id, e.text);
            r->damaged++;
        }
    }
    progress_clear();
}

/* Makes the data folder if need be, and locks it against a second restore. */
static bool claim_data_folder(struct restore *r, int *fd, struct err *e) {
    if (!file_make_parents(r->staging, 0, e) || !folder_lock(r->data, fd, e)) return false;
    if (!data_folder_become_owner(*fd, r->data, true, e) || !check_empty(r, e)) return false;
    if (fchmod(*fd, 0700) != 0) return fail_errno(e, "cannot make %s private", r->data);

    folder_discard(r->staging);
    if (mkdir(r->staging, 0700) != 0) return fail_errno(e, "cannot create %s", r->staging);
    int64_t free_bytes = disk_space_of(*fd).free_bytes;
    if (r->total_bytes <= free_bytes) return true;
    rmdir(r->staging);
    return fail(e, ERR_FULL, "the library needs %s, but %s has only %s free",
                text_of_size(r->total_bytes).text, r->data, text_of_size(free_bytes).text);
}

static bool stage_file(struct restore *r, const char *from, const char *name, const char *sha256,
                       struct err *e) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", r->staging, name);
    if (!file_make_parents(path, strlen(r->staging), e)) return false;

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
        if (r->is_left_out[i]) continue;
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
    return restored_copy_prepare(arena_printf(r->arena, "%s/" STORE_FILE, r->staging), &changes, e);
}

/* The database is moved last, so that no server takes a half-restored folder for a library. */
static bool move_into_place(struct restore *r, struct err *e) {
    static const char *const parts[] = {"originals", "quarantine", REPO_CONFIG_FILE, STORE_FILE};
    for (size_t i = 0; i < COUNT(parts); i++) {
        const char *from = arena_printf(r->arena, "%s/%s", r->staging, parts[i]);
        if (access(from, F_OK) != 0) continue;
        if (!file_system_sync(r->data, e) ||
            !file_move(from, arena_printf(r->arena, "%s/%s", r->data, parts[i]), e)) {
            return false;
        }
    }
    return true;
}

static bool build_library(struct restore *r, struct err *e) {
    int fd = -1;
    bool ok = claim_data_folder(r, &fd, e);
    if (ok) {
        ok = stage_library(r, e) && prepare_database(r, e) && move_into_place(r, e);
        folder_discard(r->staging);
    }
    if (fd >= 0) close(fd);
    return ok;
}

/* The reconciler queues the thumbnails, which no backup holds, and marks what was left out. */
static bool queue_thumbnails(struct restore *r, struct err *e) {
    /* Purge nothing: the user may want what is in the trash. */
    r->cli->settings.trash_retention_ms = 0;
    json_t *summary = json_object();
    bool ok = reconcile_run_batches(r->cli, "/admin/reconcile", summary, e);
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

static bool restore_library(struct cli *cli, struct err *e) {
    struct restore r = {cli, &cli->arena, cli->words[0], .data = cli->settings.data};
    r.staging = arena_printf(r.arena, "%s/" STAGING, r.data);
    r.caller = geteuid();
    r.left_out = json_array();
    bool ok = (cli_flag(cli, "--dry-run") || check_empty(&r, e)) && choose_snapshot(&r, e) &&
              open_snapshot(&r, e) && restore_snapshot(&r, e);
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

bool restore_run(struct cli *cli, struct err *e) {
    if (!check_flags(cli, e)) return false;
    if (cli_flag(cli, "--list")) return restore_list_run(cli, e);
    if (selection_kind_of(cli) != SELECT_ALL) return restore_items_run(cli, e);
    return restore_library(cli, e);
}
