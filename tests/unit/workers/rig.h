/* A loop, a data folder and the real worker programs, fresh for each test. The scanner's scratch
 * folder is DATA/tmp and its one signature folder is DATA/signatures. */
#pragma once

#include "../testing.h"
#include "workers/renderer.h"
#include "workers/scanner.h"

struct rig {
    uv_loop_t loop;
    struct arena arena;
    const char *data;
    struct scanner_config scanner_config; /* a test may change these before it opens a worker */
    struct renderer_config renderer_config;
    struct scanner *scanner;
    struct renderer *renderer;
    int changes; /* calls of on_change */
    int ended;   /* calls of `done` */
};
extern struct rig rig;

int rig_setup(void **state);
int rig_teardown(void **state); /* Fails if anything is left on the loop. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

/* Runs the loop until the condition holds; fails after a minute. */
#define AWAIT(condition) \
    for (uint64_t since = uv_hrtime(); !(condition);) rig_step(since, #condition)
void rig_step(uint64_t since_ns, const char *condition);

void assert_contains(const char *text, const char *part);
void assert_failure(const struct failure *failure, enum failure_class class, enum reason reason);

/* Files are named relative to the data folder. */
const char *rig_path(const char *name);
const char *rig_write(const char *name, const void *bytes, size_t size); /* Returns `name`. */
const char *rig_text(const char *text);                                  /* A file that holds it. */
PRINTF_LIKE(1, 2) void rig_shell(const char *format, ...); /* In the data folder; must succeed. */

const char *rig_program(const char *name); /* In the build folder. */
const char *rig_without(const char *feature, const char *program);

/* Both return once the worker is no longer WORKER_STARTING. */
const struct scanner_health *rig_open_scanner(void);
const struct worker_health *rig_open_renderer(void);

struct rig_scan {
    struct scan scan;
    int place; /* 0 until `done`, then rig.ended as it was after that */
};
struct rig_render {
    struct render render;
    int place;
};
struct rig_scan *rig_begin_scan_of_fd(int fd); /* Takes it over. */
struct rig_scan *rig_begin_scan(const char *name);
struct rig_render *rig_begin_render(const char *name);
const struct scan *rig_await_scan(struct rig_scan *begun);
const struct render *rig_await_render(struct rig_render *begun);
const struct scan *rig_scan(const char *name);
const struct render *rig_render(const char *name);

/* With one worker open. 0 if there is no such process. */
pid_t rig_parent(void);
pid_t rig_child(void);
bool rig_is_running(pid_t pid);
void rig_signal(pid_t pid, int number);
