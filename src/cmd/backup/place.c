#include "cmd/backup/place.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/backup/repo.h"

#define PLACES_ROUTE "/admin/backup/places"
#define HOW_TO_GO_ON \
    "Nothing was written. Mount its disk, or start a new backup there with `backup --init`"

/* Drops spare slashes and ".", but not "..", whose meaning depends on links. */
static char *absolute_path(struct arena *a, const char *folder) {
    char here[PATH_MAX] = "";
    if (*folder != '/' && !getcwd(here, sizeof here)) here[0] = '\0';
    char *rest = arena_printf(a, "%s/%s", here, folder);
    char *path = arena_text(a, "");
    for (const char *part; (part = strsep(&rest, "/"));) {
        if (*part && !text_equal(part, ".")) path = arena_printf(a, "%s/%s", path, part);
    }
    return *path ? path : arena_text(a, "/");
}

static char *parent_of(struct arena *a, const char *path) {
    return arena_text(a, dirname(arena_text(a, path)));
}

static dev_t device_of(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? info.st_dev : 0;
}

struct location {
    const char *real_path;
    const char *existing; /* the folder itself, or the nearest one above it that exists */
    const char *mount_point;
    bool is_local; /* on the library's disk, or the system's */
};

static struct location locate(struct cli *cli, const char *path) {
    struct arena *a = &cli->arena;
    char resolved[PATH_MAX] = "/";
    const char *existing = path;
    while (!realpath(existing, resolved) && existing[1]) existing = parent_of(a, existing);

    struct location at = {.existing = arena_text(a, resolved)};
    at.real_path = absolute_path(a, arena_printf(a, "%s/%s", resolved, path + strlen(existing)));
    dev_t device = device_of(resolved);
    at.is_local = device == device_of(cli->settings.data) || device == device_of("/");
    at.mount_point = at.existing;
    while (at.mount_point[1] && device_of(parent_of(a, at.mount_point)) == device) {
        at.mount_point = parent_of(a, at.mount_point);
    }
    return at;
}

struct backup_place backup_place_of(struct cli *cli, const char *folder) {
    struct arena *a = &cli->arena;
    const char *path = absolute_path(a, folder);
    struct location at = locate(cli, path);
    return (struct backup_place){text_repair(a, path, SIZE_MAX),
                                 text_repair(a, at.real_path, SIZE_MAX),
                                 at.is_local ? NULL : text_repair(a, at.mount_point, SIZE_MAX)};
}

static const json_t *find_place(const json_t *places, const struct backup_place *place) {
    for (size_t i = 0; i < json_array_size(places); i++) {
        const char *path = field_text(json_array_get(places, i), "path");
        if (text_equal(path, place->path) || text_equal(path, place->real_path)) {
            return json_array_get(places, i);
        }
    }
    return NULL;
}

/* Fails if the folder lies below a remembered mount point at which nothing is mounted now. That
 * also catches a new folder on a known backup disk, and a backup that was once written into the
 * bare mount point. */
static bool check_mounted(const json_t *remembered, const struct backup_place *place,
                          const struct location *at, struct err *e) {
    const char *mount_point = field_text(remembered, "mountPoint");
    if (!mount_point || !at->is_local) return true;
    const char *rest = text_after(place->real_path, mount_point);
    bool is_below = rest && (!*rest || *rest == '/');
    if (!is_below || strlen(at->mount_point) >= strlen(mount_point)) return true;
    return fail(e, ERR_NOT_FOUND, "the backup disk at %s is not mounted. " HOW_TO_GO_ON,
                mount_point);
}

/* A library may have made backups before their places were recorded. Its backup_dir is then such a
 * place, and so is probably a folder that looks like a bare mount point, or lies in one. */
static bool may_have_had_backup(struct cli *cli, const struct backup_place *place,
                                const struct location *at) {
    const char *backup_dir = cli->settings.backup_dir;
    if (backup_dir && text_equal(backup_place_of(cli, backup_dir).real_path, place->real_path))
        return true;
    const char **names = NULL;
    return at->is_local && folder_list(at->existing, &cli->arena, &names, &(struct err){0}) &&
           !*names;
}

bool backup_place_check(struct cli *cli, const char *folder, struct err *e) {
    json_t *known = NULL;
    struct snapshot_names snapshots;
    if (!client_call(cli, "GET", PLACES_ROUTE, NULL, &known, e) ||
        !repo_list(&cli->arena, folder, &snapshots, e)) {
        return false;
    }
    struct backup_place place = backup_place_of(cli, folder);
    struct location at = locate(cli, absolute_path(&cli->arena, folder));
    const json_t *places = json_object_get(known, "places");
    const json_t *remembered = find_place(places, &place);
    if (remembered && snapshots.count == 0) {
        return fail(e, ERR_NOT_FOUND, "this library's backup in %s has vanished. " HOW_TO_GO_ON,
                    folder);
    }
    if (remembered) return check_mounted(remembered, &place, &at, e);

    for (size_t i = 0; i < json_array_size(places); i++) {
        if (!check_mounted(json_array_get(places, i), &place, &at, e)) return false;
    }
    bool has_unknown_places = json_is_true(json_object_get(known, "hasUnknownPlaces"));
    if (snapshots.count == 0 && has_unknown_places && may_have_had_backup(cli, &place, &at)) {
        return fail(e, ERR_NOT_FOUND,
                    "this library has been backed up before, but %s holds no backup. " HOW_TO_GO_ON,
                    folder);
    }
    return true;
}

static bool remember_path(struct cli *cli, const char *path, const char *mount_point,
                          struct err *e) {
    json_t *answer = NULL;
    json_t *body = json_pack("{ss ss?}", "path", path, "mountPoint", mount_point);
    return client_call(cli, "PUT", PLACES_ROUTE, body, &answer, e);
}

bool backup_place_remember(struct cli *cli, const struct backup_place *place, struct err *e) {
    if (!remember_path(cli, place->path, place->mount_point, e)) return false;
    return text_equal(place->path, place->real_path) ||
           remember_path(cli, place->real_path, place->mount_point, e);
}
