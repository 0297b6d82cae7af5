#include "rig.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/id.h"
#include "store/accounts/users.h"
#include "store/photos/versions.h"

struct rig rig;

static bool collect_nothing(UNUSED struct db *db, UNUSED void *context, bool *has_more,
                            UNUSED struct err *e) {
    *has_more = false;
    return true;
}

static void on_commit(UNUSED void *context) {
    rig.commits++;
}

bool rig_open_store(void) {
    struct store_hooks hooks = {.gc = collect_nothing, .on_commit = on_commit};
    struct err e;
    rig.store = store_open(&rig.loop, rig.folder, rig.folder_fd, &hooks, &e);
    return rig.store;
}

int rig_setup(UNUSED void **state) {
    rig = (struct rig){.folder = "/tmp/sleetgarden-store-XXXXXX"};
    if (!mkdtemp(rig.folder) || uv_loop_init(&rig.loop) != 0) return -1;
    rig.folder_fd = open(rig.folder, O_DIRECTORY | O_CLOEXEC);
    return rig_open_store() ? 0 : -1;
}

int rig_teardown(UNUSED void **state) {
    store_close(rig.store);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    arena_release(&rig.arena);
    unlinkat(rig.folder_fd, STORE_FILE, 0);
    unlinkat(rig.folder_fd, "ballast", 0);
    close(rig.folder_fd);
    return uv_loop_close(&rig.loop) == 0 && rmdir(rig.folder) == 0 ? 0 : -1;
}

struct call {
    struct db_step step;
    write_fn *function;
};

static bool run_call(struct db_step *step, struct db *db, struct err *e) {
    return CONTAINER_OF(step, struct call, step)->function(db, e);
}

static void on_done(UNUSED struct db_step *step) {
}

static void submit(struct call *call, write_fn *function) {
    static const struct cause cause = {"system", "test", "(test)", "correlation", "causation"};
    *call = (struct call){{.run = run_call, .done = on_done, .arena = &rig.arena, .cause = &cause},
                          function};
    store_write(rig.store, &call->step);
}

static uv_barrier_t meeting;

static bool hold_the_writer(UNUSED struct db *db, UNUSED struct err *e) {
    uv_barrier_wait(&meeting);
    uv_barrier_wait(&meeting);
    return true;
}

/* What is submitted while the writer is held makes up its next batch. */
void rig_write_batch(write_fn *const *steps, size_t count, enum err_code *codes) {
    struct call holder;
    struct call calls[8] = {0};
    uv_barrier_init(&meeting, 2);
    submit(&holder, hold_the_writer);
    uv_run(&rig.loop, UV_RUN_NOWAIT); /* the writer is woken at the end of a turn of the loop */
    uv_barrier_wait(&meeting);
    for (size_t i = 0; i < count; i++) submit(&calls[i], steps[i]);
    uv_barrier_wait(&meeting);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    uv_barrier_destroy(&meeting);
    for (size_t i = 0; i < count; i++) codes[i] = calls[i].step.err.code;
}

void rig_write(write_fn *step) {
    struct call call;
    submit(&call, step);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    assert_string_equal(call.step.err.code == ERR_NONE ? "" : call.step.err.text, "");
}

int64_t rig_number(const char *sql) {
    sqlite3 *handle = NULL;
    sqlite3_stmt *statement = NULL;
    const char *path = arena_printf(&rig.arena, "%s/" STORE_FILE, rig.folder);
    assert_int_equal(sqlite3_open_v2(path, &handle, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(handle, sql, -1, &statement, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    int64_t number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    sqlite3_close(handle);
    return number;
}

bool add_owner(struct db *db, const char *name, struct err *e) {
    return users_insert(db, &(struct user){.name = name, .quota_bytes = NO_QUOTA}, e);
}

bool add_upload(struct db *db, int64_t owner_key, struct version *v, struct err *e) {
    const char *id = id_new(db_arena(db));
    *v = (struct version){
        .photo.owner_key = owner_key,
        .upload_id = id,
        .status = STATUS_SCANNING,
        .source = "test",
        .filename = "heron.jpg",
        .file_time_ms = TIME_UNKNOWN,
        .correlation_id = id,
        .size_bytes = 1000 + (unsigned char)id[35],
        .sha256 = id,
        .storage_key = arena_printf(db_arena(db), "quarantine/%s", id),
    };
    return versions_insert(db, v, e);
}
