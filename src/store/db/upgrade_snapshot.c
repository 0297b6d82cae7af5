#include "store/db/upgrade_snapshot.h"

#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/durable.h"
#include "base/log.h"
#include "store/db/connection.h"
#include "store/db/copy.h"

static bool copy_to(struct db *db, const char *path, struct err *e) {
    struct db *copy = db_open(path, true, e);
    bool ok = copy && copy_pages(db, copy, e);
    db_close(copy);
    return ok;
}

/* SQLite has closed the draft by now, so it is opened again to be synced. */
static bool publish(const char *draft, const char *path, const char *folder, struct err *e) {
    struct durable_file file = {
        .root_fd = AT_FDCWD,
        .fd = open(draft, O_RDONLY | O_CLOEXEC),
        .temporary_path = draft,
        .path = path,
        .label = "it",
        .sync_folders_from = strlen(folder),
    };
    if (file.fd < 0) return fail_errno(e, "cannot open it");
    bool ok = durable_publish(&file, e);
    close(file.fd);
    return ok;
}

bool upgrade_snapshot_take(struct db *db, int64_t next_migration, struct err *e) {
    struct arena *a = db_arena(db);
    const char *folder = dirname(arena_text(a, sqlite3_db_filename(db->handle, "main")));
    const char *name = arena_printf(a, UPGRADE_SNAPSHOT_FILE, (long long)next_migration);
    const char *path = arena_printf(a, "%s/%s", folder, name);
    const char *draft = arena_printf(a, "%s.new", path);

    unlink(draft);
    if (!copy_to(db, draft, e) || !publish(draft, path, folder, e)) {
        unlink(draft);
        return fail(e, e->code,
                    "the database was not upgraded, since its snapshot %s could not be made (%s); "
                    "that takes as much room as the database",
                    name, e->text);
    }
    LOG(LOG_INFO, "database copied before its upgrade", LOG_TEXT("snapshot", name));
    return true;
}
