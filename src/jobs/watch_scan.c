/* Walks the watched folder. Each folder's listing is compared with the paths that the database has
 * for it, both sorted by their bytes. A file is read only if its fingerprint has changed since it
 * was last taken, or if the library has lost its copy. */
#include "jobs/watch_scan.h"

#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/id.h"
#include "base/listing.h"
#include "base/log.h"
#include "model/fingerprint.h"
#include "model/names/junk.h"
#include "model/names/stems.h"
#include "store/accounts/users.h"
#include "store/ingest/paths.h"
#include "store/ingest/watch_report.h"

#define PAGE_ENTRIES 500
#define NAMES_MAX 250000
#define REPORTED_MAX 1000
#define SLICE_FILES 100
#define INOTIFY_EVENTS (IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_TO | IN_ATTRIB)

struct folder {
    struct watch_scan *scan;
    int fd;
    struct path path; /* with the last name that was read from the database */
    struct listing listing;
    struct path_entry *known; /* the database's entry for each name of the listing */
    struct vanished *vanished;
    bool is_all_read;
    size_t matched; /* how far match_page has come in the listing */
};

static void report(struct watch_scan *s, json_t *list, const struct path *path,
                   const char *reason) {
    s->left_out_count++;
    if (json_array_size(list) == REPORTED_MAX) return;
    const char *text = path_text(&s->arena, path);
    if (path->owner_key)
        text = arena_printf(&s->arena, "%s%s%s", s->owner.name, *text ? "/" : "", text);
    json_array_append_new(list, json_pack("{ss ss}", "path", text_repair(&s->arena, text, SIZE_MAX),
                                          "reason", text_repair(&s->arena, reason, SIZE_MAX)));
}

static void report_errno(struct watch_scan *s, const struct path *path) {
    struct err why;
    err_set_errno(&why, "It cannot be read");
    report(s, s->problems, path, why.text);
}

/* Opens and lists a folder. The inotify watch is added before the listing, so no new file is
 * missed. If the kernel's limit on watches is reached, the periodic scan still finds changes. The
 * caller closes f->fd, unless that is -1. */
static bool folder_open(struct folder *f, int parent_fd, const char *name, int flags,
                        const struct path *path) {
    struct watch_scan *s = f->scan;
    struct err why = {0};
    f->fd = openat(parent_fd, name, flags | O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (f->fd >= 0) {
        inotify_add_watch(s->inotify_fd, arena_printf(&s->arena, "/proc/self/fd/%d", f->fd),
                          INOTIFY_EVENTS);
        if (listing_read(&s->arena, f->fd, ".", NAMES_MAX, &f->listing, &why)) return true;
    }
    if (why.code == ERR_TOO_LARGE) {
        report(s, s->problems, path,
               arena_printf(&s->arena, "It holds more than %d names. Split it up.", NAMES_MAX));
    } else {
        report_errno(s, path);
    }
    return false;
}

static bool match_page(struct db *db, void *context, struct err *e) {
    struct folder *f = context;
    const char **names = f->listing.names;
    struct path_list page = {.most = PAGE_ENTRIES};
    if (!paths_list_after(db, &f->path, &page, e)) return false;
    for (const struct path_entry *entry = page.items; entry < page.items + page.count; entry++) {
        const char *name = f->path.name = entry->path.name;
        while (names[f->matched] && strcmp(names[f->matched], name) < 0) f->matched++;
        if (text_equal(names[f->matched], name)) {
            f->known[f->matched] = *entry;
        } else {
            struct vanished *vanished = ARENA_NEW(db_arena(db), struct vanished);
            *vanished = (struct vanished){*entry, f->vanished};
            f->vanished = vanished;
        }
    }
    f->is_all_read = page.count < page.most;
    return true;
}

static bool forget_vanished(struct db *db, void *context, struct err *e) {
    struct folder *f = context;
    for (int i = 0; f->vanished && i < PAGE_ENTRIES; i++, f->vanished = f->vanished->next) {
        if (!paths_delete(db, &f->vanished->entry.path, e)) return false;
    }
    return true;
}

static bool remember_folder(struct db *db, void *context, struct err *e) {
    struct path_entry *entry = context;
    *entry = (struct path_entry){.path = entry->path, .is_folder = true};
    return paths_save(db, entry, e);
}

/* A scan takes only so many files from one owner, so that the others need not wait for a large
 * folder. The slice is long enough to be worth the new walk that the rest of the files will
 * cost. */
static bool is_slice_over(const struct watch_scan *s) {
    return s->taken_count - s->slice_began_count >= SLICE_FILES &&
           clock_monotonic_ms() - s->slice_began_ms >= 3 * s->library->settings->watch_settle_ms;
}

static bool take_if_settled(struct watch_scan *s, struct watched_file *file) {
    const struct path *path = &file->known.path;
    const char *signature = arena_printf(&s->arena, "%s/%s %s", s->owner.name,
                                         path_text(&s->arena, path), file->fingerprint);
    if (settle_tracker_age_ms(&s->settle_tracker, signature) <
        s->library->settings->watch_settle_ms) {
        s->waiting_count++;
        report(s, s->passed_over, path, "It is new or has just changed, and waits (watch_settle).");
        return false;
    }
    if (is_slice_over(s)) {
        s->waiting_count++;
        s->has_more = true;
        report(s, s->passed_over, path, "It waits for its owner's next turn.");
        return false;
    }
    struct err why;
    if (watch_scan_take(s, file, &why)) return true;
    s->waiting_count += why.code != ERR_IO && why.code != ERR_TOO_LARGE;
    report(s, s->problems, path, why.text);
    return false;
}

static void visit_file(struct folder *f, const struct path_entry *known, const struct stat *info) {
    struct watch_scan *s = f->scan;
    struct watched_file file = {f->fd, *known, file_fingerprint(&s->arena, info), f->vanished};
    bool is_due = known->is_lost || !text_equal(file.fingerprint, known->fingerprint);
    if (is_due && !take_if_settled(s, &file)) return;
    if (file.known.photo_id) return;
    report(s, s->passed_over, &known->path,
           file.known.left_out ? file.known.left_out : "Its owner has deleted the photo.");
}

/* NOLINTBEGIN(misc-no-recursion): PATH_MAX_DEPTH bounds it. */
static bool walk(struct watch_scan *s, int parent_fd, const char *name, const struct path *path,
                 int depth, struct err *e);

static bool visit(struct folder *f, struct path_entry *known, int depth, struct err *e) {
    struct watch_scan *s = f->scan;
    const struct path *path = &known->path;
    struct stat info;
    if (path_is_junk(path_text(&s->arena, path))) {
        report(s, s->passed_over, path, "It is a system file.");
    } else if (fstatat(f->fd, path->name, &info, AT_SYMLINK_NOFOLLOW) != 0) {
        report_errno(s, path);
    } else if (S_ISDIR(info.st_mode)) {
        if (!known->is_folder && !watch_scan_write(s, remember_folder, known, e)) return false;
        return walk(s, f->fd, path->name, path, depth + 1, e);
    } else if (!S_ISREG(info.st_mode)) {
        report(s, s->problems, path, "It is a link or a special file.");
    } else if (name_is_temporary(path->name)) {
        report(s, s->passed_over, path, "It has a temporary name, and waits for its real one.");
    } else {
        visit_file(f, known, &info);
    }
    return true;
}

/* Runs once for the pictures and once for all else. Pictures go first, so that a companion finds
 * its picture and does not fail as a photo of its own. */
static bool visit_all(struct folder *f, bool wants_pictures, int depth, struct err *e) {
    struct watch_scan *s = f->scan;
    for (size_t i = 0; i < f->listing.count; i++) {
        struct arena before = s->arena;
        if (s->is_stopping) return fail(e, ERR_BUSY, "the server stops");
        bool is_picture = name_file_class(&s->arena, f->listing.names[i]) == FILE_PICTURE;
        if (is_picture == wants_pictures && !visit(f, &f->known[i], depth, e)) return false;
        arena_rewind(&s->arena, before);
    }
    return true;
}

/* Vanished names are not forgotten while a file of this folder is waiting, since it may turn out to
 * be one of them, renamed. */
static bool compare(struct folder *f, int depth, struct err *e) {
    struct watch_scan *s = f->scan;
    int64_t waiting_before = s->waiting_count;
    f->known = ARENA_ARRAY(&s->arena, struct path_entry, f->listing.count);
    for (size_t i = 0; i < f->listing.count; i++) {
        f->known[i].path = f->path;
        f->known[i].path.name = f->listing.names[i];
    }
    bool ok = true;
    while (ok && !f->is_all_read) ok = watch_scan_read(s, match_page, f, e);
    ok = ok && visit_all(f, true, depth, e) && visit_all(f, false, depth, e);
    while (ok && f->vanished && s->waiting_count == waiting_before)
        ok = watch_scan_write(s, forget_vanished, f, e);
    return ok;
}

static bool may_enter(struct folder *f, const struct path *path, int depth) {
    struct watch_scan *s = f->scan;
    struct stat info;
    bool is_data_folder = fstat(f->fd, &info) == 0 && info.st_dev == s->data_folder.st_dev &&
                          info.st_ino == s->data_folder.st_ino;
    if (!is_data_folder && depth < PATH_MAX_DEPTH) return true;
    report(s, s->problems, path,
           is_data_folder ? "It is the library's own data folder."
                          : "It lies too deep among folders.");
    return false;
}

static bool walk(struct watch_scan *s, int parent_fd, const char *name, const struct path *path,
                 int depth, struct err *e) {
    struct folder f = {s,
                       .path = {s->owner.key, SOURCE_WATCH, path_as_folder(&s->arena, path), ""}};
    bool ok = true;
    if (folder_open(&f, parent_fd, name, O_NOFOLLOW, path) && may_enter(&f, path, depth))
        ok = compare(&f, depth, e);
    if (f.fd >= 0) close(f.fd);
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

static bool find_owner(struct db *db, void *context, struct err *e) {
    struct user *owner = context;
    return allow_missing(users_find_named(db, owner->name, owner, e), e);
}

/* The folder's name must match the account's in case too. Otherwise "Ann" and "ann" would share one
 * tree of paths, and each scan would forget the other's files. */
static bool visit_owner(struct watch_scan *s, int root_fd, const char *name, struct err *e) {
    const struct path path = {.folder = "", .name = name};
    s->owner = (struct user){.name = name};
    s->slice_began_ms = clock_monotonic_ms();
    s->slice_began_count = s->taken_count;
    if (path_is_junk(name)) return true;
    if (!watch_scan_read(s, find_owner, &s->owner, e)) return false;
    if (s->owner.key && !s->owner.is_disabled && text_equal(s->owner.name, name))
        return walk(s, root_fd, name, &(struct path){s->owner.key, SOURCE_WATCH, "", ""}, 0, e);
    report(s, s->problems, &path,
           s->owner.is_disabled
               ? "That account is disabled."
               : "It is not named after an account. Files go in watch_dir/ACCOUNT/.");
    return true;
}

static bool visit_owners(struct watch_scan *s, struct err *e) {
    const struct settings *settings = s->library->settings;
    if (stat(settings->data, &s->data_folder) != 0) return fail_errno(e, "the data folder");
    struct folder root = {.scan = s};
    bool ok = true;
    const struct path path = {.folder = "", .name = settings->watch_dir};
    if (!folder_open(&root, AT_FDCWD, path.name, 0, &path))
        LOG(LOG_WARN, "watch_dir cannot be read; `sleetgarden watched` says why");
    for (size_t i = 0; ok && i < root.listing.count; i++) {
        struct arena before = s->arena;
        ok = visit_owner(s, root.fd, root.listing.names[i], e);
        arena_rewind(&s->arena, before);
    }
    if (root.fd >= 0) close(root.fd);
    return ok;
}

static bool save_report(struct db *db, void *context, struct err *e) {
    struct watch_scan *s = context;
    json_array_extend(s->problems, s->passed_over);
    return watch_report_save(db, s->problems, s->left_out_count, e);
}

bool watch_scan_run(struct watch_scan *s, struct err *e) {
    const char *id = id_new(&s->arena);
    s->cause = (struct cause){"system", "watcher", "(watched folder)", id, id};
    s->problems = json_array();
    s->passed_over = json_array();
    s->left_out_count = s->waiting_count = s->taken_count = 0;
    s->has_more = false;

    bool ok = visit_owners(s, e) && watch_scan_write(s, save_report, s, e);
    s->waiting_count += !ok;
    settle_tracker_next_scan(&s->settle_tracker);
    json_decref(s->problems);
    json_decref(s->passed_over);
    arena_release(&s->arena);
    return ok;
}
