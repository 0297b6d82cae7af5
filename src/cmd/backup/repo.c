#include "cmd/backup/repo.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/release.h"
#include "blob/blobs.h"
#include "model/date.h"
#include "store/db/store.h"

#define FORMAT 1
#define MANIFEST_FILE "manifest.json"

/* This folder is removed without asking, so it has a name that no person would choose. */
#define UNFINISHED "sleetgarden-unfinished"
#define NAME_PATTERN "[0-9][0-9][0-9][0-9][0-9][0-9]-*T*Z"

char *repo_file(struct arena *a, const char *repo, const char *sha256) {
    return arena_printf(a, "%s/files/%.2s/%s", repo, sha256, sha256);
}

char *snapshot_file(struct arena *a, const struct snapshot *s, const char *name) {
    return arena_printf(a, "%s/%s", s->folder, name);
}

bool repo_list(struct arena *a, const char *repo, struct snapshot_names *names, struct err *e) {
    *names = (struct snapshot_names){0};
    if (!folder_list(arena_printf(a, "%s/snapshots", repo), a, &names->items, e)) {
        return errno == ENOENT;
    }
    for (const char **name = names->items; *name; name++) {
        if (fnmatch(NAME_PATTERN, *name, 0) == 0) names->items[names->count++] = *name;
    }
    return true;
}

bool repo_list_to_restore(struct arena *a, const char *repo, const char *wanted,
                          struct snapshot_names *names, struct err *e) {
    if (!repo_list(a, repo, names, e)) return false;
    if (names->count == 0) {
        return fail(e, ERR_NOT_FOUND,
                    "there is no backup in %s; name the folder that has snapshots/", repo);
    }
    return !wanted || text_index(wanted, names->items, names->count) >= 0 ||
           fail(e, ERR_NOT_FOUND, "there is no snapshot \"%s\"; their names are in %s/snapshots",
                wanted, repo);
}

bool snapshot_time(const char *name, int64_t *time_ms) {
    const char *date = strchr(name, '-');
    if (!date || strlen(++date) != strlen("2026-07-01T031500Z")) return false;
    char text[32];
    struct taken_time time;
    snprintf(text, sizeof text, "%.13s:%.2s:%.2sZ", date, date + 13, date + 15);
    if (!date_parse(text, &time)) return false;
    *time_ms = date_instant_ms(&time);
    return true;
}

char *repo_database(struct arena *a, const char *repo, const char *name) {
    return arena_printf(a, "%s/snapshots/%s/" STORE_FILE, repo, name);
}

static const char *text_in(struct arena *a, json_t *manifest, const char *name) {
    return arena_text(a, field_text(manifest, name));
}

bool snapshot_load(struct arena *a, const char *repo, const char *name, struct snapshot *s,
                   struct err *e) {
    s->folder = arena_printf(a, "%s/snapshots/%s", repo, name);
    const char *path = snapshot_file(a, s, MANIFEST_FILE);
    json_t *manifest = json_load_file(path, 0, NULL);
    json_int_t format = field_number(manifest, "format");
    json_t *missing = json_object_get(manifest, "missing");
    s->library_id = text_in(a, manifest, "libraryId");
    s->database_sha256 = text_in(a, manifest, "databaseSha256");
    s->config_sha256 = text_in(a, manifest, "configSha256");
    s->place = text_in(a, manifest, "place");
    s->mount_point = text_in(a, manifest, "mountPoint");
    s->missing = ARENA_ARRAY(a, const char *, json_array_size(missing) + 1);
    for (size_t i = 0; i < json_array_size(missing); i++) {
        s->missing[i] = arena_text(a, json_string_value(json_array_get(missing, i)));
    }
    json_decref(manifest);

    if (format > FORMAT) return fail(e, ERR_CONFLICT, "%s is from a newer release", path);
    return (format == FORMAT && s->library_id && s->database_sha256) ||
           fail(e, ERR_CHECKSUM, "%s is missing or damaged", path);
}

/* The keys and hashes are validated, because they become paths and someone may have tampered with
 * the backup. */
bool snapshot_read(struct arena *a, const struct snapshot *s, struct copy_contents *contents,
                   struct err *e) {
    const char *path = snapshot_file(a, s, STORE_FILE);
    if (!file_check(path, s->database_sha256, e)) return false;
    if (!copy_read(path, a, contents, e)) return fail(e, e->code, "%s: %s", path, e->text);
    for (size_t i = 0; i < contents->count; i++) {
        struct blob blob = contents->files[i].blob;
        if (blob_holds_upload(blob.key) && text_is_hex(blob.sha256, SHA256_DIGITS)) continue;
        return fail(e, ERR_CHECKSUM, "%s has a damaged record of photo %s", path,
                    contents->files[i].photo_id);
    }
    return true;
}

bool snapshot_begin(struct arena *a, const char *repo, struct snapshot *s, struct err *e) {
    *s = (struct snapshot){.folder = arena_printf(a, "%s/" UNFINISHED, repo)};
    folder_discard(s->folder);
    return file_make_parents(snapshot_file(a, s, ""), strlen(repo), e);
}

bool snapshot_publish(struct arena *a, const char *repo, const struct snapshot *s, const char *name,
                      struct err *e) {
    json_t *missing = json_array();
    for (const char **hash = s->missing; *hash; hash++) {
        json_array_append_new(missing, json_string(*hash));
    }
    json_t *manifest = json_pack("{si ss ss ss ss? ss? ss? so}", "format", FORMAT, "release",
                                 SLEETGARDEN_VERSION, "libraryId", s->library_id, "databaseSha256",
                                 s->database_sha256, "configSha256", s->config_sha256, "place",
                                 s->place, "mountPoint", s->mount_point, "missing", missing);
    const char *folder = arena_printf(a, "%s/snapshots/%s", repo, name);
    bool ok = file_write_json(snapshot_file(a, s, MANIFEST_FILE), manifest, e) &&
              file_make_parents(folder, strlen(repo), e) && file_system_sync(repo, e) &&
              file_move(s->folder, folder, e) && file_system_sync(repo, e);
    json_decref(manifest);
    return ok;
}

/* The snapshot is renamed first, so that a crash never leaves half of one under snapshots/. */
bool snapshot_remove(struct arena *a, const char *repo, const char *name, struct err *e) {
    const char *unfinished = arena_printf(a, "%s/" UNFINISHED, repo);
    bool ok = file_move(arena_printf(a, "%s/snapshots/%s", repo, name), unfinished, e) &&
              file_system_sync(repo, e);
    if (ok) folder_discard(unfinished);
    return ok;
}
