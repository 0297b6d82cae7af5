/* Walks the folders to find every file, and moves orphans, which no row refers to, to
 * lost+found. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failpoint.h"
#include "base/id.h"
#include "base/text.h"
#include "blob/folder.h"

/* A folder with a longer path is visited as if it were a file, so that no path grows too long. */
#define FOLDER_PATH_MAX 500

struct walk {
    struct blobs *blobs;
    blob_visitor *visit;
    void *context;
    struct arena arena;
    struct pending {
        const char *path;
        struct pending *next;
    } * folders;
};

static void add_folder(struct walk *walk, const char *path) {
    struct pending *folder = ARENA_NEW(&walk->arena, struct pending);
    *folder = (struct pending){arena_text(&walk->arena, path), walk->folders};
    walk->folders = folder;
}

bool blob_is_draft(const char *key) {
    const char *name = text_after(key, "quarantine/");
    char id[37];
    TEXT_COPY(id, name);
    return name && id_is_valid(id) && text_equal(name + strlen(id), DRAFT_SUFFIX);
}

static bool is_folder(DIR *dir, const struct dirent *entry) {
    struct stat info;
    if (entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
    return fstatat(dirfd(dir), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(info.st_mode);
}

/* Whether the path is a shard's folder, such as "originals/ab" or "thumbs/ab". */
static bool is_shard(const char *path) {
    return !blob_is_in_quarantine(path) && text_is_hex(strchr(path, '/') + 1, 2);
}

static bool walk_folder(struct walk *walk, const char *path, struct err *e) {
    /* A symbolic link in place of a subfolder is not followed, since it could lead to anyone's
     * files. */
    int flags = O_DIRECTORY | O_CLOEXEC | (strchr(path, '/') ? O_NOFOLLOW : 0);
    int fd = -1;
    if (!SYS("blob.list", fd = openat(walk->blobs->fd, path, flags), e)) {
        return errno == ENOENT || errno == ENOTDIR || fail_errno(e, "%s", path);
    }
    DIR *dir = fdopendir(fd);
    if (!dir) die("cannot allocate a folder's listing");

    for (const struct dirent *entry; (entry = readdir(dir));) {
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")) continue;
        char key[PATH_MAX];
        snprintf(key, sizeof key, "%s/%s", path, entry->d_name);
        if (!is_folder(dir, entry) || strlen(key) > FOLDER_PATH_MAX) {
            if (!drafts_include(walk->blobs, key)) walk->visit(walk->context, key);
        } else if (!is_shard(key)) {
            add_folder(walk, key);
        }
    }
    closedir(dir);
    return true;
}

/* Goes on after a folder that cannot be listed, and reports the last such error. */
static bool walk_all(struct walk *walk, struct err *e) {
    bool ok = true;
    while (walk->folders) {
        const char *path = walk->folders->path;
        walk->folders = walk->folders->next;
        struct err failure;
        if (walk_folder(walk, path, &failure)) continue;
        *e = failure;
        ok = false;
    }
    arena_release(&walk->arena);
    return ok;
}

bool blobs_walk(struct blobs *blobs, int shard, blob_visitor *visit, void *context, struct err *e) {
    struct walk walk = {.blobs = blobs, .visit = visit, .context = context};
    const char *suffix = shard == BLOB_SHARD_REST ? "" : arena_printf(&walk.arena, "/%02x", shard);
    if (shard == BLOB_SHARD_REST) add_folder(&walk, "quarantine");
    add_folder(&walk, arena_printf(&walk.arena, "originals%s", suffix));
    add_folder(&walk, arena_printf(&walk.arena, "thumbs%s", suffix));
    add_folder(&walk, arena_printf(&walk.arena, "cache%s", suffix));
    return walk_all(&walk, e);
}

void blobs_walk_originals(struct blobs *blobs, int shard, blob_visitor *visit, void *context) {
    struct walk walk = {.blobs = blobs, .visit = visit, .context = context};
    add_folder(&walk, arena_printf(&walk.arena, "originals/%02x", shard));
    struct err ignored;
    walk_all(&walk, &ignored);
}

/* The new name is ID-AREA-NAME. The fresh id keeps it from replacing a file that was moved there
 * earlier. */
bool blob_move_to_lost_and_found(struct blobs *blobs, const char *key, struct err *e) {
    struct arena arena = {0};
    const char *name = text_repair(&arena, strrchr(key, '/') + 1, 180);
    const char *aside = arena_printf(&arena, "lost+found/%s-%.*s-%s", id_new(&arena),
                                     (int)strcspn(key, "/"), key, name);
    bool ok =
        folders_make(blobs, aside, e) &&
        (SYS("blob.set_aside", renameat(blobs->fd, key, blobs->fd, aside), e) || errno == ENOENT) &&
        folders_sync(blobs, aside, e);
    arena_release(&arena);
    return ok;
}
