/* `backup`: pin the files, fetch the database, then fetch each file that it names and the backup
 * folder lacks. So a snapshot is the library at one moment, whatever happens to it meanwhile. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "cmd/care.h"
#include "cmd/commands.h"
#include "cmd/config.h"
#include "cmd/output.h"
#include "cmd/progress.h"
#include "cmd/vault.h"
#include "store/store.h"

#define REREAD_ALL_MAX_BYTES (8 * GIB)

struct backup {
    struct cli *cli;
    struct arena *arena;
    const char *vault;
    uid_t caller; /* reads the config file, whoever writes the backup */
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
};

static void choose_name(struct backup *b) {
    const char *last = b->earlier.count ? b->earlier.items[b->earlier.count - 1] : "0";
    struct time_text now = clock_rfc3339(clock_wall_ms());
    b->number = strtoll(last, NULL, 10) + 1;
    b->name = arena_printf(b->arena, "%06lld-%.13s%.2s%.2sZ", (long long)b->number, now.text,
                           now.text + 14, now.text + 17);
}

static bool fetch_database(struct backup *b, struct err *e) {
    struct snapshot *s = &b->snapshot;
    struct fingerprint print;
    const char *path = snapshot_file(b->arena, s, STORE_FILE);
    if (!local_download(b->cli, "/admin/backup/database", path, NULL, &print, e)) return false;
    s->database_sha256 = arena_text(b->arena, print.sha256.hex);
    if (!snapshot_read(b->arena, s, &b->contents, e) || !copy_check(path, e)) return false;

    s->library_id = b->contents.library_id;
    s->missing = ARENA_ARRAY(b->arena, const char *, b->contents.count + 1);
    for (size_t i = 0; i < b->contents.count; i++) {
        b->total_bytes += b->contents.files[i].blob.size_bytes;
    }
    return true;
}

/* Else a new, empty library would push out all that is left of a lost one within a week. */
static bool check_same_library(struct backup *b, struct err *e) {
    for (size_t i = 0; i < b->earlier.count; i++) {
        struct snapshot other;
        if (snapshot_load(b->arena, b->vault, b->earlier.items[i], &other, e) &&
            !text_equal(other.library_id, b->snapshot.library_id)) {
            return fail(e, ERR_CONFLICT,
                        "%s holds backups of another library, and was left as it is; `restore` "
                        "them, or name another folder",
                        b->vault);
        }
    }
    return true;
}

/* Only now, so that the database in the snapshot does not tell of a backup that never ended. */
static bool announce(struct backup *b, struct err *e) {
    json_t *answer = NULL;
    return remote_call(b->cli, "PUT", "/admin/chores/backup", json_pack("{sb}", "running", true),
                       &answer, e);
}

static bool copy_config(struct backup *b, struct err *e) {
    const char *file = config_file(b->cli);
    uid_t writer = (uid_t)setfsuid(b->caller);
    int fd = -1;
    bool has_file = file && local_size(file) >= 0;
    bool is_open = has_file && local_open(file, &fd, e);
    setfsuid(writer);
    if (!is_open) return !has_file;

    struct fingerprint print;
    const char *path = snapshot_file(b->arena, &b->snapshot, VAULT_CONFIG_FILE);
    if (!local_copy(fd, path, NULL, &print, e)) return false;
    b->snapshot.config_sha256 = arena_text(b->arena, print.sha256.hex);
    return local_check(path, print.sha256.hex, e);
}

/* A large backup is reread in parts, so that each file is checked once in a snapshot's life. */
static bool is_due_for_rereading(const struct backup *b, size_t position) {
    const char *sha256 = b->contents.files[position].blob.sha256;
    return b->total_bytes <= REREAD_ALL_MAX_BYTES || cli_flag(b->cli, "--verify") ||
           (strtoll(sha256 + SHA256_DIGITS - 4, NULL, 16) + b->number) % VAULT_SNAPSHOTS_KEPT == 0;
}

static void note_missing(struct backup *b, const struct copy_file *file, const char *problem) {
    b->snapshot.missing[json_array_size(b->missing)] = file->blob.sha256;
    b->newly_lost += !file->is_known_lost;
    json_array_append_new(b->missing,
                          json_pack("{ss ss so}", "photoId", file->photo_id, "storageKey",
                                    file->blob.key, "problem", remote_text(b->cli, problem)));
}

static bool save_file(struct backup *b, size_t position, struct arena *scratch, struct err *e) {
    const struct copy_file *file = &b->contents.files[position];
    struct blob blob = file->blob;
    const char *path = vault_file(scratch, b->vault, blob.sha256);
    int64_t found_bytes = local_size(path);
    if (found_bytes == blob.size_bytes) {
        if (!is_due_for_rereading(b, position)) return true;
        b->reread++;
        if (local_check(path, blob.sha256, e)) return true;
    }

    const char *route = arena_printf(scratch, "/admin/backup/files/%s?size=%lld", blob.key,
                                     (long long)blob.size_bytes);
    if (!local_make_parents(path, strlen(b->vault), e)) return false;
    if (!local_download(b->cli, route, path, blob.sha256, NULL, e)) {
        bool is_lost = e->code == ERR_NOT_FOUND || e->code == ERR_CHECKSUM;
        if (is_lost) note_missing(b, file, e->text);
        return is_lost;
    }
    b->copied++;
    b->copied_bytes += blob.size_bytes;
    b->replaced += found_bytes >= 0;
    return local_check(path, blob.sha256, e);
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

static bool take_snapshot(struct backup *b, struct err *e) {
    if (!vault_list(b->arena, b->vault, &b->earlier, e)) return false;
    choose_name(b);
    if (snapshot_begin(b->arena, b->vault, &b->snapshot, e) && fetch_database(b, e) &&
        check_same_library(b, e) && announce(b, e) && copy_config(b, e) && save_files(b, e) &&
        snapshot_publish(b->arena, b->vault, &b->snapshot, b->name, e)) {
        return true;
    }
    local_discard_tree(b->snapshot.folder);
    return false;
}

/* Files go only after a new snapshot, so without this no deleting of old ones would make room. */
static bool take_snapshot_or_make_room(struct backup *b, struct err *e) {
    if (take_snapshot(b, e)) return true;
    struct err ignored;
    if (e->code != ERR_FULL || b->earlier.count == 0 || !vault_prune(b->vault, &ignored))
        return false;
    json_array_clear(b->missing);
    *b = (struct backup){b->cli, b->arena, b->vault, b->caller, .missing = b->missing};
    return take_snapshot(b, e);
}

static void report(struct backup *b) {
    static const struct column columns[] = {
        {"NOT SAVED", "photoId"}, {"FILE", "storageKey"}, {"WHY", "problem"}, {0}};
    json_t *summary = json_pack(
        "{ss sI sI sI sI sI sI sO}", "snapshot", b->name, "files", (json_int_t)b->contents.count,
        "totalBytes", (json_int_t)b->total_bytes, "copied", (json_int_t)b->copied, "copiedBytes",
        (json_int_t)b->copied_bytes, "reread", (json_int_t)b->reread, "replaced",
        (json_int_t)b->replaced, "missing", b->missing);
    if (!output_as_json(b->cli, summary)) {
        printf("Snapshot %s has %zu files (%s). Copied and checked: %lld (%s).\n", b->name,
               b->contents.count - json_array_size(b->missing), text_of_size(b->total_bytes).text,
               (long long)b->copied, text_of_size(b->copied_bytes).text);
        if (b->replaced > 0) {
            printf("%lld of those had been damaged in the backup. Check its disk.\n",
                   (long long)b->replaced);
        }
        if (json_array_size(b->missing) > 0) output_table(b->cli, b->missing, columns, "");
    }
    json_decref(summary);
}

/* Each of these leaves a snapshot that is worth having, but someone should look. */
static bool finish(struct backup *b, struct err *e) {
    report(b);
    if (!vault_prune(b->vault, e)) {
        return fail(e, e->code, "the snapshot is saved, but no unneeded file was removed: %s",
                    e->text);
    }
    return b->newly_lost == 0 ||
           fail(e, ERR_IO,
                "the snapshot is saved, but lacks %zu of the library's files, which are missing or "
                "damaged; run `sleetgarden fsck`",
                b->newly_lost);
}

/* Root's files in a folder of the library's owner would lock the timer out of it, and root would
 * follow that account's links. */
static void write_as_owner_if_theirs(struct backup *b) {
    struct stat info;
    bool is_found =
        stat(b->vault, &info) == 0 || stat(dirname(arena_text(b->arena, b->vault)), &info) == 0;
    if (!is_found || info.st_uid != geteuid()) return;
    setfsuid(geteuid());
    setfsgid(getegid());
}

bool backup_run(struct cli *cli, struct err *e) {
    struct backup b = {cli, &cli->arena,
                       .vault = cli->words[0] ? cli->words[0] : cli->settings.backup_dir,
                       .caller = geteuid()};
    if (!b.vault) return fail_usage(cli, e, "name a folder, or set backup_dir");

    int pin_fd = -1;
    int lock_fd = -1;
    if (!remote_open(cli, &pin_fd, e)) return false;
    write_as_owner_if_theirs(&b);
    b.missing = json_array();
    bool ok = local_claim_folder(cli, b.vault, &lock_fd, e) && take_snapshot_or_make_room(&b, e) &&
              finish(&b, e);
    json_decref(b.missing);

    close(pin_fd); /* first, so that the commit below is followed by what the pin held up */
    care_record(cli, "backup", ok ? NULL : e->text);
    if (lock_fd >= 0) close(lock_fd);
    return ok;
}
