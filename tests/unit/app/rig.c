#include "rig.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "app/ingest/commit.h"
#include "app/ingest/uploads.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/results.h"
#include "base/digest.h"
#include "store/accounts/users.h"
#include "store/db/connection.h"
#include "store/db/migrate.h"
#include "store/db/steady_clock.h"
#include "store/db/store.h"
#include "store/photos/sidecars.h"
#include "store/photos/versions.h"
#include "store/queue/change_events.h"
#include "store/queue/relay.h"
#include "store/search/index.h"

struct rig rig;

static const struct cause cause = {"user", "test", "test", "correlation", "causation"};

/* The migrations take longer than most tests, so they run for a program's first test alone. The
 * others start from a copy of the outcome. */
static bool migrate_once(void) {
    static sqlite3 *migrated;
    sqlite3 *handle = rig.db->handle;
    bool is_first = !migrated;
    if (is_first && (!migrate(rig.db, &rig.e) || sqlite3_open(":memory:", &migrated) != SQLITE_OK))
        return false;
    sqlite3_backup *copy = is_first ? sqlite3_backup_init(migrated, "main", handle, "main")
                                    : sqlite3_backup_init(handle, "main", migrated, "main");
    sqlite3_backup_step(copy, -1);
    return sqlite3_backup_finish(copy) == SQLITE_OK && migrate(rig.db, &rig.e);
}

int rig_setup(UNUSED void **state) {
    rig = (struct rig){.folder = "/tmp/sleetgarden-app-XXXXXX"};
    if (!mkdtemp(rig.folder)) return -1;
    rig.folder_fd = open(rig.folder, O_DIRECTORY | O_CLOEXEC);
    rig.blobs = blobs_open(rig.folder_fd, 0);
    settings_open(&rig.settings);
    rig.db = db_open(arena_printf(&rig.arena, "%s/" STORE_FILE, rig.folder), true, &rig.e);
    if (!rig.db) return -1;
    db_act_for(rig.db, &rig.arena, &cause);
    db_read_clocks(rig.db);
    bool ok = db_run_script(rig.db, "PRAGMA synchronous = OFF", &rig.e) && migrate_once() &&
              steady_start(rig.db, &rig.e);
    db_read_clocks(rig.db);
    return ok ? 0 : -1;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
                        UNUSED struct FTW *place) {
    return remove(path);
}

int rig_teardown(UNUSED void **state) {
    db_close(rig.db);
    blobs_close(rig.blobs);
    settings_close(&rig.settings);
    arena_release(&rig.arena);
    close(rig.folder_fd);
    return nftw(rig.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void rig_begin_step(void) {
    db_act_for(rig.db, &rig.arena, &cause);
    CHECK(db_run_script(rig.db, "BEGIN", &rig.e), "%s", rig.e.text);
    rig.e = (struct err){0};
}

void rig_end_step(bool ok, enum err_code expected, const char *file, int line) {
    ok = ok && sidecars_refresh(rig.db, &rig.e) && change_events_append(rig.db, &rig.e) &&
         relay_publish(rig.db, &rig.e) && search_refresh(rig.db, &rig.e) &&
         db_run_script(rig.db, "COMMIT", &rig.e);
    db_roll_back(rig.db);
    if ((ok ? ERR_NONE : rig.e.code) == expected) return;
    print_error("%s\n", ok ? "the call succeeded" : rig.e.text);
    _fail(file, line);
}

void rig_pass_time(int64_t ms) {
    rig.db->now_ms += ms;
    rig.db->steady_ms += ms;
}

int64_t rig_number(const char *sql, ...) {
    char text[1000];
    va_list arguments;
    va_start(arguments, sql);
    vsnprintf(text, sizeof text, sql, arguments);
    va_end(arguments);

    sqlite3_stmt *statement = NULL;
    CHECK(sqlite3_prepare_v2(rig.db->handle, text, -1, &statement, NULL) == SQLITE_OK, "%s",
          sqlite3_errmsg(rig.db->handle));
    int64_t number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    CHECK(sqlite3_finalize(statement) == SQLITE_OK, "%s", sqlite3_errmsg(rig.db->handle));
    return number;
}

struct user rig_add_user(const char *name) {
    struct user user = {.name = name, .quota_bytes = NO_QUOTA};
    SUCCEEDS(users_insert(rig.db, &user, &rig.e));
    return user;
}

struct version rig_add_upload(const struct user *owner, const char *filename) {
    struct commit commit = {.upload = upload_new(&rig.arena, owner, "test", &cause)};
    struct version *v = &commit.upload;
    v->status = STATUS_TRANSFERRED;
    v->filename = filename;
    v->size_bytes = v->received_bytes = 1000;
    v->sha256 = arena_text(&rig.arena, sha256_of(v->upload_id, strlen(v->upload_id)).hex);
    SUCCEEDS(commit_write(rig.db, &commit, &rig.e) && versions_find(rig.db, v->key, v, &rig.e));
    return *v;
}

struct version rig_add_photo(const struct user *owner, const char *filename) {
    static const struct description description;
    struct version v = rig_add_upload(owner, filename);
    struct picture picture = {.content_type = "image/jpeg", .upright = {600, 400}};
    struct blob thumbnails[VARIANT_COUNT];
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const char *key =
            blob_key_of_derived(&rig.arena, &v, thumbnail_recipe(variant, TRANSFORM_REVISION));
        thumbnails[variant] = (struct blob){key, 100, v.sha256};
    }
    const char *original = blob_key_of_original(&rig.arena, v.sha256);
    SUCCEEDS(queue_withdraw(rig.db, &v, ALL_CONSUMERS, &rig.e) &&
             result_clean(rig.db, &v, "test", original, &rig.e) &&
             queue_withdraw(rig.db, &v, ALL_CONSUMERS, &rig.e) &&
             result_rendered(rig.db, &v, &picture, &description, TRANSFORM_REVISION, thumbnails,
                             &rig.e) &&
             versions_find(rig.db, v.key, &v, &rig.e));
    return v;
}
