#include "rig.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"

#define TIMEOUT_NS 60000000000ULL

struct rig rig;
static uv_timer_t tick; /* some conditions are about other processes, and wake no loop */

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"\n", text, part);
}

void assert_failure(const struct failure *failure, enum failure_class class, enum reason reason) {
    if (failure->class == class && failure->reason == reason) return;
    fail_msg("class %d, reason %d (%s), not %d, %d\n", failure->class, failure->reason,
             failure->detail, class, reason);
}

const char *rig_path(const char *name) {
    return name[0] == '/' ? name : arena_printf(&rig.arena, "%s/%s", rig.data, name);
}

const char *rig_write(const char *name, const void *bytes, size_t size) {
    int fd = open(rig_path(name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_int_equal(write(fd, bytes, size), size);
    close(fd);
    return name;
}

const char *rig_text(const char *text) {
    static int count;
    return rig_write(arena_printf(&rig.arena, "text-%d", ++count), text, strlen(text));
}

void rig_shell(const char *format, ...) {
    char command[2000];
    va_list args;
    va_start(args, format);
    vsnprintf(command, sizeof command, format, args);
    va_end(args);

    char *argv[] = {arena_text(&rig.arena, "sh"), arena_text(&rig.arena, "-ec"),
                    arena_printf(&rig.arena, "cd '%s'; %s", rig.data, command), NULL};
    pid_t pid;
    int status;
    assert_int_equal(posix_spawnp(&pid, argv[0], NULL, NULL, argv, environ), 0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    if (status != 0) fail_msg("failed: %s\n", command);
}

const char *rig_program(const char *name) {
    const char *build = getenv("TEST_BUILD");
    return arena_printf(&rig.arena, "%s/%s", build ? build : "build", name);
}

const char *rig_without(const char *feature, const char *program) {
    const char *script = rig_text(arena_printf(&rig.arena, "#!/bin/sh\nexec '%s' %s '%s' \"$@\"\n",
                                               rig_program("programs/without"), feature, program));
    rig_shell("chmod +x %s", script);
    return rig_path(script);
}

static void on_tick(uv_timer_t *timer) {
    (void)timer;
}

static void on_change(void *context) {
    ((struct rig *)context)->changes++;
}

int rig_setup(void **state) {
    (void)state;
    log_set_level(LOG_ERROR);
    rig = (struct rig){0};
    const char *temp = getenv("TMPDIR");
    rig.data = mkdtemp(arena_printf(&rig.arena, "%s/workers-XXXXXX", temp ? temp : "/tmp"));
    assert_non_null(rig.data);
    rig_shell("mkdir tmp signatures");
    assert_int_equal(uv_loop_init(&rig.loop), 0);
    uv_timer_init(&rig.loop, &tick);
    uv_timer_start(&tick, on_tick, 10, 10);

    const char **signature_dirs = ARENA_ARRAY(&rig.arena, const char *, 3);
    signature_dirs[0] = rig_path("no-such-folder");
    signature_dirs[1] = rig_path("signatures");
    rig.scanner_config = (struct scanner_config){
        .program = rig_program("sleetgarden-scan"),
        .signature_dirs = signature_dirs,
        .timeout_ms = MINUTE_MS,
        .scratch_dir = rig_path("tmp"),
        .disk = pool_open(&rig.loop, &(struct pool_config){.name = "disk", .threads = 2}),
        .on_change = on_change,
        .context = &rig,
    };
    rig.renderer_config = (struct renderer_config){
        .program = rig_program("sleetgarden-render"),
        .max_pixels = 1 << 28,
        .max_side = 65535,
        .max_frames = 5000,
        .memory_bytes = GIB,
        .timeout_ms = MINUTE_MS,
        .on_change = on_change,
        .context = &rig,
    };
    return 0;
}

int rig_teardown(void **state) {
    (void)state;
    if (rig.scanner) scanner_close(rig.scanner);
    if (rig.renderer) renderer_close(rig.renderer);
    uv_close((uv_handle_t *)&tick, NULL);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    pool_close(rig.scanner_config.disk);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    rig_shell("rm -rf '%s'", rig.data);
    arena_release(&rig.arena);
    return uv_loop_close(&rig.loop);
}

void rig_step(uint64_t since_ns, const char *condition) {
    if (uv_hrtime() - since_ns > TIMEOUT_NS) fail_msg("never happened: %s\n", condition);
    uv_run(&rig.loop, UV_RUN_ONCE);
}

const struct scanner_health *rig_open_scanner(void) {
    rig.scanner = scanner_open(&rig.loop, &rig.scanner_config);
    AWAIT(scanner_health(rig.scanner)->worker.state != WORKER_STARTING);
    return scanner_health(rig.scanner);
}

const struct worker_health *rig_open_renderer(void) {
    rig.renderer = renderer_open(&rig.loop, &rig.renderer_config);
    AWAIT(renderer_health(rig.renderer)->state != WORKER_STARTING);
    return renderer_health(rig.renderer);
}

static void note_end(int *place, int fd) {
    assert_int_equal(*place, 0);
    *place = ++rig.ended;
    assert_int_equal(close(fd), 0);
}

static void on_scanned(struct scan *scan) {
    note_end(&CONTAINER_OF(scan, struct rig_scan, scan)->place, scan->fd);
}

static void on_rendered(struct render *render) {
    note_end(&CONTAINER_OF(render, struct rig_render, render)->place, render->fd);
}

static int open_file(const char *name) {
    int fd = open(rig_path(name), O_RDONLY | O_CLOEXEC);
    if (fd < 0) fail_msg("cannot open %s\n", name);
    return fd;
}

struct rig_scan *rig_begin_scan_of_fd(int fd) {
    struct rig_scan *begun = ARENA_NEW(&rig.arena, struct rig_scan);
    begun->scan = (struct scan){.fd = fd, .size_bytes = lseek(fd, 0, SEEK_END), .done = on_scanned};
    scanner_scan(rig.scanner, &begun->scan);
    assert_int_equal(begun->place, 0);
    return begun;
}

struct rig_scan *rig_begin_scan(const char *name) {
    return rig_begin_scan_of_fd(open_file(name));
}

struct rig_render *rig_begin_render(const char *name) {
    struct rig_render *begun = ARENA_NEW(&rig.arena, struct rig_render);
    begun->render =
        (struct render){.fd = open_file(name), .arena = &rig.arena, .done = on_rendered};
    renderer_render(rig.renderer, &begun->render);
    assert_int_equal(begun->place, 0);
    return begun;
}

const struct scan *rig_await_scan(struct rig_scan *begun) {
    AWAIT(begun->place);
    return &begun->scan;
}

const struct render *rig_await_render(struct rig_render *begun) {
    AWAIT(begun->place);
    return &begun->render;
}

const struct scan *rig_scan(const char *name) {
    return rig_await_scan(rig_begin_scan(name));
}

const struct render *rig_render(const char *name) {
    return rig_await_render(rig_begin_render(name));
}

static void find_process(uv_handle_t *handle, void *pid) {
    if (handle->type == UV_PROCESS && !uv_is_closing(handle)) {
        *(pid_t *)pid = uv_process_get_pid((uv_process_t *)handle);
    }
}

pid_t rig_parent(void) {
    pid_t pid = 0;
    uv_walk(&rig.loop, find_process, &pid);
    return pid;
}

void rig_signal(pid_t pid, int number) {
    assert_true(pid > 0); /* kill() would take 0 for the tests' whole process group */
    assert_int_equal(kill(pid, number), 0);
}

static bool has_several_threads(long pid) {
    char path[40];
    struct stat folder;
    snprintf(path, sizeof path, "/proc/%ld/task", pid);
    return stat(path, &folder) == 0 && folder.st_nlink > 2 + 1;
}

/* 0 for a process that has ended. One that has lost only its first thread is a zombie too. */
static long parent_of(long pid) {
    char text[200];
    snprintf(text, sizeof text, "/proc/%ld/stat", pid);
    FILE *file = fopen(text, "re");
    if (!file) return 0;
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    bool runs = name_end && (name_end[2] != 'Z' || has_several_threads(pid));
    return runs ? strtol(name_end + 3, NULL, 10) : 0;
}

pid_t rig_child(void) {
    pid_t parent = rig_parent();
    DIR *processes = parent ? opendir("/proc") : NULL;
    if (!processes) return 0;
    long found = 0;
    for (struct dirent *entry; !found && (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        if (parent_of(pid) == parent) found = pid;
    }
    closedir(processes);
    return (pid_t)found;
}

bool rig_is_running(pid_t pid) {
    return parent_of(pid) != 0;
}
