#include "store/snapshot.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "store/connection.h"

/* Page by page, since VACUUM INTO may renumber rows. Its commit syncs the file. */
static bool copy(struct db *db, const char *path, struct err *e) {
    struct db *to = db_open(path, true, e);
    if (!to) return false;
    sqlite3_backup *backup = sqlite3_backup_init(to->handle, "main", db->handle, "main");
    bool is_whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    bool ok = (sqlite3_backup_finish(backup) == SQLITE_OK && is_whole) || db_fail(to, e);
    db_close(to);
    return ok;
}

static bool publish(const char *draft, const char *path, const char *folder, struct err *e) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (fd >= 0 && rename(draft, path) == 0 && fsync(fd) == 0) ||
              fail_errno(e, "cannot put it in place");
    if (fd >= 0) close(fd);
    return ok;
}

bool snapshot_take(struct db *db, int64_t next_migration, struct err *e) {
    struct arena *a = db_arena(db);
    const char *folder = dirname(arena_text(a, sqlite3_db_filename(db->handle, "main")));
    const char *name = arena_printf(a, SNAPSHOT_FILE, (long long)next_migration);
    const char *path = arena_printf(a, "%s/%s", folder, name);
    const char *draft = arena_printf(a, "%s.new", path);

    unlink(draft);
    if (!copy(db, draft, e) || !publish(draft, path, folder, e)) {
        unlink(draft);
        return fail(e, e->code,
                    "the database was not upgraded, since its snapshot %s could not be made (%s); "
                    "that takes as much room as the database",
                    name, e->text);
    }
    LOG(LOG_INFO, "database copied before its upgrade", LOG_TEXT("snapshot", name));
    return true;
}
