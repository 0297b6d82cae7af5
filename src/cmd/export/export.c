/* `export`: one account's originals as plain files. It overwrites nothing that it has not written
 * itself, and removes nothing. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/file_utils.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "cmd/export/tree.h"
#include "cmd/export/xmp.h"
#include "model/date.h"
#include "model/names/stems.h"

#define FORMAT 1
#define GOOD_COPY_NAME ".sleetgarden-good"

struct export {
    struct cli *cli;
    const char *routes;      /* the common prefix of the export routes */
    const char *hash_routes; /* the prefix of the route that checks the library's copy of a file */
    struct export_tree tree;
    int64_t total_bytes;
    int64_t done_bytes;

    json_int_t written;
    json_int_t known;
    json_int_t updated; /* sidecars of files that were there */
    json_int_t in_trash;
    json_t *left_out;
    json_t *set_aside; /* damaged copies that were written again */
};

static void leave_out(struct export *x, json_t *file, const char *why) {
    json_array_append_new(x->left_out,
                          json_pack("{ss ss so}", "photoId", field_text(file, "id"), "filename",
                                    field_text(file, "filename"), "why", client_text(x->cli, why)));
}

/* Sets the file's time to when the photo was taken, so that a file manager sorts by that. A
 * companion gets the time of its picture, by which an import pairs them again if one has no capture
 * time. */
static void date_file(const char *path, json_t *photo) {
    struct taken_time time;
    if (!date_parse(field_text(photo, "sortAt"), &time)) return;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {date_instant_ms(&time) / SECOND_MS, 0}};
    utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}

/* The server cuts off the download of a damaged file, which looks as if it had gone away. So after
 * any such break it is asked about the file, and `e` becomes ERR_CHECKSUM if that was the cause. */
static void explain_broken_download(struct export *x, const char *sha256, struct err *e) {
    const char *route = arena_printf(&x->cli->arena, "%s/%s", x->hash_routes, sha256);
    json_t *answer = NULL;
    struct err unanswered;
    if (client_call(x->cli, "GET", route, NULL, &answer, &unanswered) &&
        text_equal(field_text(answer, "state"), "damaged")) {
        err_set(e, ERR_CHECKSUM, "its stored file is damaged: it does not have the hash on record");
    }
}

/* A fault of this one file leaves it out, with *is_written false. Any other fault fails. */
static bool download(struct export *x, json_t *file, const char *path, bool *is_written,
                     struct err *e) {
    struct arena *a = &x->cli->arena;
    const char *sha256 = field_text(file, "sha256");
    json_int_t version = field_number(file, "version");
    const char *route =
        arena_printf(a, "%s/photos/%s/original%s", x->routes, field_text(file, "id"),
                     version ? arena_printf(a, "?version=%lld", version) : "");
    *is_written = file_download(x->cli, route, path, sha256, NULL, e);
    if (*is_written) return true;
    if (e->code == ERR_IO) explain_broken_download(x, sha256, e);
    if (e->code != ERR_NOT_FOUND && e->code != ERR_CHECKSUM) return false;
    leave_out(x, file, e->text);
    return true;
}

static const char *free_name_for_damaged(struct arena *a, const char *path) {
    const char *name = arena_printf(a, "%s.damaged", path);
    struct stat info;
    for (int i = 2; lstat(name, &info) == 0; i++) name = arena_printf(a, "%s.damaged%d", path, i);
    return name;
}

/* The damaged copy is kept under another name, since it may be someone's edit after all. It moves
 * only once a good one is on the disk. */
static bool replace_damaged(struct export *x, json_t *file, const char *path, bool *is_written,
                            struct err *e) {
    struct arena *a = &x->cli->arena;
    const char *good =
        arena_printf(a, "%.*s/" GOOD_COPY_NAME, (int)(strrchr(path, '/') - path), path);
    const char *aside = free_name_for_damaged(a, path);
    if (!download(x, file, good, is_written, e)) return false;
    if (!*is_written) return true;
    json_array_append_new(x->set_aside, json_pack("{so so}", "path", client_text(x->cli, path),
                                                  "keptAs", client_text(x->cli, aside)));
    return file_move(path, aside, e) && file_move(good, path, e);
}

/* *is_there tells whether the path now holds the file. `earlier` is the hash of what an earlier run
 * put there, or NULL: only that may be replaced. A copy of this very file that still has its size
 * but not its bytes counts as damaged; one of another size, as edited. */
static bool put_file(struct export *x, json_t *file, const char *path, const char *earlier,
                     bool *is_there, struct err *e) {
    const char *sha256 = field_text(file, "sha256");
    int64_t found_bytes = file_size(path);
    int64_t size_bytes = field_number(file, "size");
    x->done_bytes += size_bytes;
    *is_there = found_bytes == size_bytes && file_check(path, sha256, e);
    x->known += *is_there;
    if (*is_there) return true;

    bool ok = true;
    if (field_text(file, "why")) {
        leave_out(x, file, field_text(file, "why"));
    } else if (found_bytes == size_bytes && text_equal(earlier, sha256)) {
        ok = replace_damaged(x, file, path, is_there, e);
    } else if (found_bytes >= 0 && !(earlier && file_check(path, earlier, e))) {
        leave_out(x, file, arena_printf(&x->cli->arena, "%s has other bytes, and was kept", path));
    } else {
        ok = download(x, file, path, is_there, e);
    }
    x->written += *is_there;
    return ok;
}

/* One photo on its way into the folder. */
struct entry {
    json_t *photo;
    const char *path;
    const char **companion_paths;
    struct buffer xmp;
    struct hash xmp_sha256;

    json_t *sidecar;
    json_t
        *companion_hashes; /* these three are parts of `sidecar`, keyed by a name in the folder */
    json_t *companion_names;
    json_t *xmp_hashes;
};

static const char *name_in(const char *path) {
    return strrchr(path, '/') + 1;
}

static bool has_hash(const char *path, const char *sha256) {
    struct err e;
    return sha256 && file_check(path, sha256, &e);
}

/* Writes NAME.EXT.xmp. If that is the name of the owner's own sidecar, or another program has
 * written there, it writes NAME.EXT.sleetgarden.xmp. A sidecar gets none. */
static bool put_xmp(struct export *x, struct entry *entry, json_t *file, const char *subject,
                    struct err *e) {
    static const char *const endings[] = {".xmp", ".sleetgarden.xmp"};
    struct arena *a = &x->cli->arena;
    const char *sha256 = entry->xmp_sha256.hex;
    const char *path = NULL;
    if (name_file_class(a, name_in(subject)) == FILE_SIDECAR) return true;
    for (size_t i = 0; i < COUNT(endings); i++) {
        path = arena_printf(a, "%s%s", subject, endings[i]);
        if (export_path_is_among(path, entry->companion_paths)) continue;
        if (!has_hash(path, sha256)) {
            const char *earlier = field_text(entry->xmp_hashes, name_in(path));
            if (file_size(path) >= 0 && !has_hash(path, earlier)) continue;
            if (!file_write(path, entry->xmp.bytes, entry->xmp.size, e)) return false;
        }
        json_object_set_new(entry->xmp_hashes, name_in(path), json_string(sha256));
        return true;
    }
    leave_out(x, file, arena_printf(a, "its XMP: %s has other bytes, and was kept", path));
    return true;
}

/* A sidecar that the owner has sent since the last run replaces the XMP that was made in its place.
 */
static bool put_companion(struct export *x, struct entry *entry, json_t *file, const char *path,
                          struct err *e) {
    const char *name = name_in(path);
    const char *earlier = field_text(entry->xmp_hashes, name);
    if (!has_hash(path, earlier)) earlier = field_text(entry->companion_hashes, name);
    bool is_there = false;
    int64_t written_before = x->written;
    if (!put_file(x, file, path, earlier, &is_there, e)) return false;
    if (x->written > written_before) date_file(path, entry->photo);
    if (!is_there) return true;
    json_object_del(entry->xmp_hashes, name);
    json_object_set(entry->companion_hashes, name, json_object_get(file, "sha256"));
    json_object_set(entry->companion_names, name, json_object_get(file, "filename"));
    return put_xmp(x, entry, file, path, e);
}

static bool put_files(struct export *x, struct entry *entry, bool *is_there, struct err *e) {
    json_t *photo = entry->photo;
    json_t *companions = json_object_get(photo, "companions");
    int64_t written_before = x->written;
    if (!put_file(x, photo, entry->path, field_text(photo, "sha256"), is_there, e)) return false;
    if (x->written > written_before) date_file(entry->path, photo);
    if (*is_there && !put_xmp(x, entry, photo, entry->path, e)) return false;
    for (size_t i = 0; entry->companion_paths[i]; i++) {
        if (!put_companion(x, entry, json_array_get(companions, i), entry->companion_paths[i], e))
            return false;
    }
    return true;
}

/* A new JSON file is written before its photo. If this run is killed, it tells the next run that
 * the name belongs to this photo. It expects the XMP under its usual name, so that most photos need
 * it written only once. */
static bool reserve_name(struct export *x, struct entry *entry, const char *json_path,
                         struct err *e) {
    struct arena *a = &x->cli->arena;
    const char *name = name_in(entry->path);
    if (name_file_class(a, name) != FILE_SIDECAR) {
        json_object_set_new(entry->xmp_hashes, arena_printf(a, "%s.xmp", name),
                            json_string(entry->xmp_sha256.hex));
    }
    return file_write_json(json_path, entry->sidecar, e);
}

static bool put_photo(struct export *x, struct entry *entry, json_t *earlier, struct err *e) {
    const char *json_path = arena_printf(&x->cli->arena, "%s.json", entry->path);
    if (!file_make_parents(entry->path, strlen(x->tree.root), e)) return false;
    if (!earlier && !reserve_name(x, entry, json_path, e)) return false;

    json_t *on_disk = json_deep_copy(earlier ? earlier : entry->sidecar);
    bool is_there = false;
    bool ok = put_files(x, entry, &is_there, e);
    bool has_changed = !json_equal(on_disk, entry->sidecar);
    json_decref(on_disk);
    if (!ok) return false;

    x->updated += earlier && has_changed;
    if (!is_there && !earlier && !has_changed) unlink(json_path);
    return !has_changed || file_write_json(json_path, entry->sidecar, e);
}

/* Copies a map of names from the earlier JSON file into the new one, and returns the copy. */
static json_t *carry_over(json_t *earlier, json_t *sidecar, const char *field) {
    json_t *found = json_object_get(earlier, field);
    json_t *map = json_is_object(found) ? json_copy(found) : json_object();
    json_object_set_new(sidecar, field, map);
    return map;
}

static bool export_photo(struct export *x, json_t *photo, struct err *e) {
    struct arena *a = &x->cli->arena;
    struct entry entry = {photo, export_tree_place(&x->tree, a, photo),
                          .sidecar = json_pack("{si}", "sleetgarden", FORMAT)};
    json_t *earlier = json_load_file(arena_printf(a, "%s.json", entry.path), 0, NULL);
    json_object_update(entry.sidecar, photo);
    json_object_del(entry.sidecar, "why");
    json_object_del(entry.sidecar, "otherVersions");
    entry.companion_hashes = carry_over(earlier, entry.sidecar, "companions");
    entry.companion_names = carry_over(earlier, entry.sidecar, "companionNames");
    entry.xmp_hashes = carry_over(earlier, entry.sidecar, "xmp");
    entry.companion_paths = export_tree_place_companions(
        &x->tree, a, entry.path, json_object_get(photo, "companions"), entry.companion_hashes);
    xmp_write(&entry.xmp, photo);
    entry.xmp_sha256 = sha256_of(entry.xmp.bytes, entry.xmp.size);

    bool ok = put_photo(x, &entry, earlier, e);
    buffer_release(&entry.xmp);
    json_decref(earlier);
    json_decref(entry.sidecar);
    return ok;
}

/* The current version goes first, and so gets the plain name. */
static bool export_versions(struct export *x, json_t *photo, struct err *e) {
    json_t *others = json_object_get(photo, "otherVersions");
    bool ok = export_photo(x, photo, e);
    for (size_t i = 0; ok && i < json_array_size(others); i++)
        ok = export_photo(x, json_array_get(others, i), e);
    return ok;
}

static bool export_pages(struct export *x, struct err *e) {
    struct cli *cli = x->cli;
    const char *route = arena_printf(&cli->arena, "%s/photos", x->routes);
    char kept_cursor[32] = "";
    bool ok = true;
    for (const char *cursor = kept_cursor; ok && cursor;) {
        struct arena before = cli->arena;
        json_t *photos = NULL;
        ok = client_step(cli, "GET", route, &cursor, &photos, e);
        for (size_t i = 0; ok && i < json_array_size(photos); i++) {
            progress_show("export", x->done_bytes, x->total_bytes);
            ok = export_versions(x, json_array_get(photos, i), e);
        }
        if (ok && cursor) {
            TEXT_COPY(kept_cursor, cursor);
            cursor = kept_cursor;
        }
        arena_rewind(&cli->arena, before);
        client_forget(cli);
    }
    progress_clear();
    return ok;
}

static void report(struct export *x) {
    static const struct column columns[] = {
        {"LEFT OUT", "photoId"}, {"NAME", "filename"}, {"WHY", "why"}, {0}};
    static const struct column aside_columns[] = {
        {"DAMAGED, AND WRITTEN AGAIN", "path"}, {"THE DAMAGED COPY IS NOW", "keptAs"}, {0}};
    size_t faults = json_array_size(x->left_out);
    json_t *summary = json_pack("{sI sI sI sI sO sO}", "exported", x->written, "alreadyThere",
                                x->known, "sidecarsUpdated", x->updated, "inTrash", x->in_trash,
                                "setAside", x->set_aside, "leftOut", x->left_out);
    if (!output_as_json(x->cli, summary)) {
        if (json_array_size(x->set_aside) > 0)
            output_table(x->cli, x->set_aside, aside_columns, "");
        if (faults > 0) output_table(x->cli, x->left_out, columns, "");
        printf("Exported: %lld. Already there: %lld. Sidecars updated: %lld. Left out: %zu.\n",
               x->written, x->known, x->updated, faults);
        if (x->in_trash > 0)
            printf("Files in the trash, which are not exported: %lld.\n", x->in_trash);
    }
    if (faults > 0) x->cli->exit_status = EXIT_FAILED;
    json_decref(summary);
}

bool export_run(struct cli *cli, struct err *e) {
    const char *user = cli_flag(cli, "--user");
    if (!user || !*user) return fail_usage(cli, e, "say whose photos to export with --user NAME");
    struct export x = {cli, .routes = client_path(cli, "/admin/exports/", user),
                       .hash_routes = arena_printf(&cli->arena, "%s/hashes",
                                                   client_path(cli, "/admin/imports/", user))};
    json_t *account = NULL;
    if (!client_open_to_read(cli, NULL, e) ||
        !client_call(cli, "GET", x.routes, NULL, &account, e)) {
        return false;
    }
    x.total_bytes = field_number(account, "usedBytes");
    x.in_trash = field_number(account, "filesInTrash");
    x.left_out = json_array();
    x.set_aside = json_array();

    int lock_fd = -1;
    const char *root = cli->words[0];
    bool ok = folder_claim(cli, root, &lock_fd, e) && export_tree_open(&x.tree, root, e) &&
              export_pages(&x, e) && file_system_sync(root, e);
    if (ok) report(&x);
    if (lock_fd >= 0) close(lock_fd);
    export_tree_close(&x.tree);
    json_decref(x.left_out);
    json_decref(x.set_aside);
    return ok;
}
