#include "cmd/import/inventory.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "cmd/cli/file_utils.h"
#include "cmd/cli/progress.h"
#include "cmd/import/icloud.h"
#include "cmd/import/icloud_csv.h"
#include "cmd/import/magic.h"
#include "cmd/import/reader.h"
#include "cmd/import/sidecar.h"
#include "model/fingerprint.h"
#include "model/names/junk.h"
#include "model/names/stems.h"
#include "model/path.h"

/* Photos hardly shrink in an archive, so one that unpacks to more than this is a bomb. */
#define UNPACKED_MAX_BYTES(packed_bytes) (64 * MIB + 100 * (packed_bytes))
#define MEMBERS_MAX 1000000

struct search {
    struct inventory *inventory;
    struct arena *arena;
    const struct cli *cli;
    size_t root_length; /* of the folder that was named, with its slash */
    size_t junk_from;   /* where in a path the rules for junk begin to apply */
    struct reader reader;
};

/* Returns the part of the path below the top folder of a Takeout part, or NULL if it is in none.
 * Unpackers give that folder various names. */
static const char *below_takeout(const char *path) {
    static const char *const tops[] = {"Takeout", "Takeout[ _-][0-9]*", "Takeout ([0-9]*)",
                                       "takeout*.zip", "takeout*.tgz"};
    const char *below = NULL;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        for (size_t i = 0; i < COUNT(tops); i++) {
            int flags = FNM_PATHNAME | FNM_LEADING_DIR | FNM_CASEFOLD;
            if (fnmatch(tops[i], path, flags) == 0) below = slash + 1;
        }
    }
    return below;
}

static struct item *add_item(struct search *s, const char *place, const struct stat *info) {
    struct item *item = ARENA_NEW(s->arena, struct item);
    const char *below = below_takeout(place);
    item->place = place;
    item->is_takeout = below != NULL;
    item->path = below ? arena_printf(s->arena, "Takeout/%s", below) : place;
    item->name = strrchr(item->path, '/') + 1;
    item->relative = below ? item->path + strlen("Takeout/") : place + s->root_length;
    item->size_bytes = info->st_size;
    item->has_generic_folder = strcasestr(place, ".photoslibrary/") != NULL;
    if (!below) item->modified_ms = file_modified_ms(info);

    inventory_append(s->inventory, item);
    progress_count("looking", s->inventory->count);
    return item;
}

static void add_left_out(struct search *s, const char *place, enum fate fate, const char *why) {
    item_leave_out(s->inventory, add_item(s, place, &(struct stat){0}), fate, why);
}

static bool collect(void *buffer, const void *bytes, size_t size, UNUSED struct err *e) {
    buffer_add(buffer, bytes, size);
    return true;
}

static bool read_whole(struct search *s, const struct item *item, int64_t max_bytes,
                       struct buffer *bytes, struct err *e) {
    struct source source;
    buffer_add(bytes, "", 0);
    if (item->size_bytes > max_bytes) {
        return fail(e, ERR_INVALID, "it is larger than the %s that a sidecar may have",
                    text_of_size(max_bytes).text);
    }
    return reader_take(&s->reader, item, &source, e) &&
           source_copy_to(source, (struct sink){collect, bytes}, e);
}

static void read_json(struct search *s, struct item *item) {
    struct buffer bytes = {0};
    struct err e;
    if (read_whole(s, item, SIDECAR_MAX_BYTES, &bytes, &e)) {
        item->content = sidecar_parse(s->arena, bytes.bytes, bytes.size);
    } else {
        item->content = ARENA_NEW(s->arena, struct sidecar);
        item->content->problem = arena_text(s->arena, e.text);
    }
    buffer_release(&bytes);
}

static void read_csv(struct search *s, struct item *item) {
    struct buffer bytes = {0};
    struct err e;
    if (read_whole(s, item, ICLOUD_CSV_MAX_BYTES, &bytes, &e)) {
        item->list = icloud_csv_parse(s->arena, bytes.bytes, bytes.size);
    } else {
        item->list = ARENA_NEW(s->arena, struct icloud_list);
        item->list->flaw = arena_text(s->arena, e.text);
    }
    buffer_release(&bytes);
}

static void read_first_bytes(struct search *s, struct item *item) {
    char head[MAGIC_BYTES];
    size_t size = sizeof head;
    struct source source;
    struct err e;
    if (reader_take(&s->reader, item, &source, &e) &&
        source.read(source.context, head, &size, &e)) {
        item->looks_like_media = magic_is_media(head, size);
    } else {
        item_leave_out(s->inventory, item, FATE_FAULT, e.text);
    }
}

static bool is_json(const struct item *item) {
    return fnmatch("*.json", item->name, FNM_CASEFOLD) == 0;
}

static bool is_skipped_junk(const struct search *s, const char *path) {
    return path_is_junk(path) && !(s->inventory->enters_trash && path_is_in_trash(path));
}

static void leave_out_junk(struct search *s, struct item *item, const char *why) {
    item->holds_nothing = true;
    item_leave_out(s->inventory, item, FATE_LEFT_OUT, why);
}

/* Leaves out junk, empty files and anything but regular files, and reads what must be read now. */
static void classify_item(struct search *s, struct item *item, mode_t mode) {
    const char *below_root = item->place + s->junk_from;
    const char *why = NULL;
    item->is_readable = S_ISREG(mode);
    if (is_skipped_junk(s, below_root)) {
        leave_out_junk(s, item, "system litter");
    } else if (S_ISLNK(mode)) {
        why = "a link, which is not followed";
    } else if (!S_ISREG(mode)) {
        why = "not a regular file";
    } else if (item->size_bytes == 0 && !is_json(item)) {
        leave_out_junk(s, item, "it is empty");
    } else if (path_is_junk(below_root)) {
        why = "it is in a system's trash folder";
    } else if (is_json(item)) {
        read_json(s, item);
    } else if (fnmatch("*.csv", item->name, FNM_CASEFOLD) == 0 && icloud_expects_list(item)) {
        read_csv(s, item);
    } else if (!name_has_ending(item->name) &&
               name_file_class(s->arena, item->name) == FILE_OTHER) {
        read_first_bytes(s, item);
    }
    if (why) item_leave_out(s->inventory, item, FATE_LEFT_OUT, why);
}

static bool add_members(struct search *s, const char *path, const struct stat *info,
                        struct err *e) {
    const char *fingerprint = file_fingerprint(s->arena, info);
    int64_t allowed_bytes = UNPACKED_MAX_BYTES(info->st_size);
    for (int64_t position = 0; position < MEMBERS_MAX; position++) {
        struct member member;
        if (!reader_reach(&s->reader, path, position, &member, e)) return false;
        if (!member.path) return true;
        if (S_ISDIR(member.info.st_mode)) continue;

        const char *name = member.path + strspn(member.path, "/");
        if (text_after(name, "./")) name += 2;
        struct item *item = add_item(
            s, arena_printf(s->arena, "%s/%.*s", path, PATH_MAX_BYTES, name), &member.info);
        item->archive = path;
        item->position = position;
        item->fingerprint = arena_printf(s->arena, "%s-%lld", fingerprint, (long long)position);
        if (member.is_encrypted) {
            item_leave_out(s->inventory, item, FATE_FAULT, "it is encrypted; unpack it first");
        } else if (item->size_bytes < 0 || item->size_bytes > allowed_bytes) {
            item_leave_out(s->inventory, item, FATE_FAULT,
                           "the archive unpacks to over 100 times its size; unpack it yourself");
        } else {
            allowed_bytes -= item->size_bytes;
            classify_item(s, item, member.info.st_mode);
        }
    }
    return fail(e, ERR_INVALID, "only its first million members were read");
}

/* An archive that has a sidecar is not unpacked: someone uploaded it as a file, and `export` wrote
 * it. */
static bool is_to_be_unpacked(struct search *s, const char *path, const struct stat *info) {
    return S_ISREG(info->st_mode) && name_is_archive(path) &&
           file_size(arena_printf(s->arena, "%s.json", path)) < 0;
}

/* No link is followed, so only mounts can make a loop, and the limit on depth ends that. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_path(struct search *s, const char *path, int depth) {
    struct stat info;
    struct err e;
    const char **names = NULL;
    if (depth > 0 && is_skipped_junk(s, path + s->junk_from)) {
        leave_out_junk(s, add_item(s, path, &(struct stat){0}), "system litter");
    } else if (lstat(path, &info) != 0) {
        add_left_out(s, path, FATE_FAULT,
                     arena_printf(s->arena, "it cannot be read: %s", strerror(errno)));
    } else if (is_to_be_unpacked(s, path, &info)) {
        if (!add_members(s, path, &info, &e)) add_left_out(s, path, FATE_FAULT, e.text);
    } else if (!S_ISDIR(info.st_mode)) {
        struct item *item = add_item(s, path, &info);
        item->fingerprint = file_fingerprint(s->arena, &info);
        classify_item(s, item, info.st_mode);
    } else if (file_is_in_library(s->cli, path)) {
        add_left_out(s, path, FATE_LEFT_OUT, "the library's own data folder");
    } else if (depth >= PATH_MAX_DEPTH) {
        add_left_out(s, path, FATE_FAULT, "it is more than 64 folders deep");
    } else if (!folder_list(path, s->arena, &names, &e)) {
        add_left_out(s, path, FATE_FAULT,
                     arena_printf(s->arena, "it cannot be listed: %s", strerror(errno)));
    }
    for (; names && *names; names++) {
        const char *folder = text_equal(path, "/") ? "" : path;
        add_path(s, arena_printf(s->arena, "%s/%s", folder, *names), depth + 1);
    }
}

/* A folder that was named is imported even if it is a recycle bin. Otherwise its name counts, since
 * that of a photo library makes its previews junk. */
static size_t start_of_junk_rules(const char *folder) {
    const char *name = strrchr(folder, '/') + 1;
    return path_is_junk(name) ? strlen(folder) + 1 : (size_t)(name - folder);
}

bool inventory_add(struct inventory *inventory, const struct cli *cli, const char *path,
                   struct err *e) {
    char whole[PATH_MAX];
    if (!realpath(path, whole)) return fail_errno(e, "cannot find %s", path);
    bool is_file = file_size(whole) >= 0 || text_equal(whole, "/");
    size_t length = is_file ? (size_t)(strrchr(whole, '/') - whole) : strlen(whole);
    struct search s = {inventory, &inventory->arena, cli, .root_length = length + 1};
    s.junk_from = is_file ? s.root_length : start_of_junk_rules(whole);
    add_path(&s, arena_text(s.arena, whole), 0);
    reader_close(&s.reader);
    progress_clear();
    return true;
}
