/* A real store in a folder of its own, on a loop that the test runs. */
#pragma once

#include "../testing.h"
#include "model/version.h"
#include "store/db/store.h"

struct rig {
    char folder[40];
    int folder_fd;
    uv_loop_t loop;
    struct store *store;
    struct arena arena; /* for the writer's steps */
    int commits;        /* that were announced */
};
extern struct rig rig;

int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

bool rig_open_store(void); /* Again, for a test that has closed it. */

typedef bool write_fn(struct db *, struct err *);

/* Runs up to eight steps as one batch, and gives the error code of each. */
void rig_write_batch(write_fn *const *steps, size_t count, enum err_code *codes);

void rig_write(write_fn *step);      /* It must succeed. */
int64_t rig_number(const char *sql); /* As another connection sees it. */

/* For steps. A new upload is `scanning`. */
MUST_USE bool add_owner(struct db *db, const char *name, struct err *e);
MUST_USE bool add_upload(struct db *db, int64_t owner_key, struct version *v, struct err *e);
