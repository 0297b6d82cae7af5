/* A migrated database and a blob store in a folder of their own. A test calls the rules of app/
 * directly, with no server and no thread. */
#pragma once

#include "../testing.h"
#include "blob/blobs.h"
#include "model/account.h"
#include "model/settings/settings.h"
#include "model/version.h"
#include "store/db/db.h"

struct rig {
    struct db *db;
    struct blobs *blobs;
    struct settings settings; /* the defaults; a test may change them */
    struct arena arena;
    struct err e;
    char folder[40];
    int folder_fd;
};
extern struct rig rig;

int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

/* Each runs a call that takes &rig.e as one step of the writer: a failure undoes its changes. */
#define SUCCEEDS(call) rig_end_step((rig_begin_step(), (call)), ERR_NONE, __FILE__, __LINE__)
#define FAILS_WITH(code, call) rig_end_step((rig_begin_step(), (call)), code, __FILE__, __LINE__)
void rig_begin_step(void);
void rig_end_step(bool ok, enum err_code expected, const char *file, int line);

void rig_pass_time(int64_t ms); /* Moves the database's clocks forward. */
PRINTF_LIKE(1, 2) int64_t rig_number(const char *sql, ...);

struct user rig_add_user(const char *name);

/* A committed upload with a hash of its own, whose scan is queued. No file is written for it. */
struct version rig_add_upload(const struct user *owner, const char *filename);

/* The same, scanned and rendered. */
struct version rig_add_photo(const struct user *owner, const char *filename);
