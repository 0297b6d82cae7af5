#include "store/db/copy.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/disk.h"
#include "base/id.h"
#include "store/db/connection.h"
#include "store/db/migrate.h"
#include "store/db/query.h"

static struct db *open_copy(const char *name, int flags, struct err *e) {
    struct db *copy = HEAP_NEW(struct db);
    if (sqlite3_open_v2(name, &copy->handle, flags, NULL) == SQLITE_OK && db_add_functions(copy))
        return copy;
    db_fail(copy, e);
    db_close(copy);
    return NULL;
}

bool copy_pages(struct db *db, struct db *copy, struct err *e) {
    if (!db_run_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", e))
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(copy->handle, "main", db->handle, "main");
    if (!backup) return db_fail(copy, e);
    int result = sqlite3_backup_step(backup, -1);
    return (sqlite3_backup_finish(backup) == SQLITE_OK && result == SQLITE_DONE) ||
           db_fail(copy, e);
}

static bool make_in(struct db *db, const char *folder, int64_t needed_bytes, int *fd,
                    struct err *e) {
    const char *path = arena_printf(db_arena(db), "%s/copy-%s.db", folder, id_new(db_arena(db)));
    *fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (*fd < 0) return fail_errno(e, "cannot copy the database to %s", folder);
    struct db *copy = open_copy(path, SQLITE_OPEN_READWRITE, e);
    unlink(path);

    struct disk_space space = disk_space_of(*fd);
    bool fits = needed_bytes <= space.free_bytes - space.reserve_bytes;
    bool ok = copy && (fits || fail(e, ERR_FULL, "%s is full", folder)) && copy_pages(db, copy, e);
    db_close(copy);
    if (ok) return true;
    close(*fd);
    *fd = -1;
    return false;
}

bool copy_make(struct db *db, const char *folder, int *fd, int64_t *size_bytes, struct err *e) {
    int64_t pages = 0;
    int64_t page_bytes = 0;
    *fd = -1;
    if (!query_int(QUERY(db, "PRAGMA page_count"), &pages, e) ||
        !query_int(QUERY(db, "PRAGMA page_size"), &page_bytes, e)) {
        return false;
    }
    *size_bytes = pages * page_bytes;
    if (make_in(db, folder, *size_bytes, fd, e)) return true;

    const char *elsewhere = temporary_folder_with_space(*size_bytes);
    if (elsewhere) return make_in(db, elsewhere, *size_bytes, fd, e);
    return fail(e, ERR_FULL,
                "a temporary copy of the database needs %s in the data folder (%s), or in "
                "the server's " TEMPORARY_FOLDERS_TEXT,
                text_of_size(*size_bytes).text, e->text);
}

/* Opens the file as immutable, so that SQLite neither looks for a write-ahead log nor makes one.
 * Only a URI can ask for that. */
struct db *copy_open(const char *path, struct arena *a, struct err *e) {
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = path; *at; at++) buffer_printf(&uri, "%%%02x", (unsigned char)*at);
    buffer_add_text(&uri, "?immutable=1");
    struct db *copy = open_copy(uri.bytes, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, e);
    buffer_release(&uri);
    if (copy) db_act_for(copy, a, NULL);
    return copy;
}

/* For an empty name, SQLite makes a temporary file that it deletes at the close. */
static struct db *migrated_copy_of(struct db *old, int64_t version, struct err *e) {
    struct db *copy = open_copy("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, e);
    if (!copy) return NULL;
    db_act_for(copy, db_arena(old), NULL);
    if (copy_pages(old, copy, e) && migrations_apply_from(copy, version, e)) return copy;
    db_close(copy);
    return NULL;
}

struct db *copy_open_migrated(const char *path, struct arena *a, struct err *e) {
    struct db *copy = copy_open(path, a, e);
    int64_t pending = 0;
    bool ok = copy && migrations_find_pending(copy, &pending, e);
    if (ok && !pending) return copy;
    struct db *migrated = ok ? migrated_copy_of(copy, pending, e) : NULL;
    db_close(copy);
    return migrated;
}

void copy_close(struct db *copy) {
    db_close(copy);
}

static bool read_copy_files(struct db *copy, struct copy_contents *contents, struct err *e) {
    int64_t most = 0;
    if (!query_int(QUERY(copy, "SELECT count(*) FROM versions"), &most, e)) return false;
    contents->files = ARENA_ARRAY(db_arena(copy), struct copy_file, most);
    struct query q = QUERY(copy, "SELECT storage_key, size_bytes, sha256, p.id,"
                                 " min(reason IS 'payload_missing')"
                                 " FROM versions JOIN photos p ON p.key = photo_key"
                                 " WHERE storage_key NOT NULL AND sha256 NOT NULL"
                                 " GROUP BY sha256, storage_key ORDER BY sha256, storage_key");
    while (contents->count < (size_t)most && query_next(&q)) {
        struct copy_file *file = &contents->files[contents->count++];
        file->blob.key = col_text(&q);
        file->blob.size_bytes = col_int(&q);
        file->blob.sha256 = col_text(&q);
        file->photo_id = col_text(&q);
        file->is_known_lost = col_int(&q);
    }
    return query_close(&q, e);
}

bool copy_read(const char *path, struct arena *a, struct copy_contents *contents, struct err *e) {
    *contents = (struct copy_contents){0};
    struct db *copy = copy_open(path, a, e);
    bool ok =
        copy && lineage_read(copy, &contents->lineage, e) && read_copy_files(copy, contents, e);
    db_close(copy);
    return ok;
}

bool copy_read_lineage(const char *path, struct arena *a, struct lineage *lineage, struct err *e) {
    struct db *copy = copy_open(path, a, e);
    bool ok = copy && lineage_read(copy, lineage, e);
    db_close(copy);
    return ok;
}

bool copy_check(const char *path, struct err *e) {
    struct arena arena = {0};
    struct db *copy = copy_open(path, &arena, e);
    if (!copy) return false;
    struct query q = QUERY(copy, "PRAGMA integrity_check(1)");
    const char *verdict = query_next(&q) ? col_text(&q) : "";
    bool ok = query_close(&q, e) && (text_equal(verdict, "ok") ||
                                     fail(e, ERR_IO, "the database is damaged: %s", verdict));
    db_close(copy);
    arena_release(&arena);
    return ok;
}
