#include "workers/launcher.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/err.h"
#include "base/text.h"
#include "workers/supervisor.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define START_TIMEOUT_MS MINUTE_MS

struct launch_run {
    struct launch *launch;
    struct supervisor *supervisor;
    struct worker_health health;
    struct child child;
    struct command_request request;
    bool has_started;
    int output_errno; /* why no file could be made for the output, or 0 */
};

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, R_OK | X_OK) == 0;
}

bool program_find(const char *name, char path[PROGRAM_PATH_CAPACITY]) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : DEFAULT_PATH; *folder;) {
        int length = (int)strcspn(folder, ":");
        int size = snprintf(path, PROGRAM_PATH_CAPACITY, "%.*s/%s", length, folder, name);
        if (folder[0] == '/' && size < PROGRAM_PATH_CAPACITY && is_program(path)) return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

/* The program shares the file's offset with us, so the offset tells how much it has written. */
static void collect_output(struct launch *launch, int fd) {
    off_t written = lseek(fd, 0, SEEK_CUR);
    size_t size = SMALLER((size_t)LARGER(written, 0), launch->output_max_bytes);
    char *output = arena_new(launch->arena, size + 1);
    ssize_t got = pread(fd, output, size, 0);
    launch->output = output;
    launch->output_size = (size_t)LARGER(got, 0);
    close(fd);
}

static void on_child_done(struct child *child) {
    struct launch_run *run = CONTAINER_OF(child, struct launch_run, child);
    struct launch *launch = run->launch;
    launch->failure = child->failure;
    launch->exit_status = child->exit_status;
    launch->cpu_us = child->cpu_us;
    launch->log = child->answer ? arena_copy(launch->arena, child->answer, child->answer_size) : "";
    if (run->output_errno) {
        failure_set(&launch->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "cannot make a file for the output: %s", uv_strerror(-run->output_errno));
    } else if (launch->output_max_bytes) {
        collect_output(launch, child->extra);
    }
    launch->run = NULL;
    supervisor_close(run->supervisor);
    launch->done(launch);
}

/* Called when the parent's health changes: it is ready, or it is down and the run fails. */
static void start_once(void *context) {
    struct launch_run *run = context;
    if (run->has_started) return;
    run->has_started = true;
    supervisor_run(run->supervisor, &run->child);
}

static void pack_command(struct command_request *request, const char *const *command) {
    size_t used = 0;
    for (; *command; command++) {
        size_t size = strlen(*command) + 1;
        if (used + size > sizeof request->arguments) die("a command line is too long");
        memcpy(request->arguments + used, *command, size);
        used += size;
        request->argument_count++;
    }
}

void launch_start(const struct launcher *launcher, struct launch *launch,
                  const char *const *command) {
    struct launch_run *run = launch->run = HEAP_NEW(struct launch_run);
    run->launch = launch;
    run->request.memory_bytes = launch->memory_bytes;
    run->request.file_max_bytes = launch->output_file_max_bytes;
    pack_command(&run->request, command);
    run->child = (struct child){
        .input = launch->input,
        .extra = launch->output_max_bytes ? answer_file_open(launch->output_max_bytes)
                                          : launch->output_fd,
        .is_command = true,
        .request = &run->request,
        .request_size = sizeof run->request,
        .answer_max_bytes = LAUNCH_LOG_MAX_BYTES,
        .timeout_ms = launch->timeout_ms,
        .arena = launch->arena,
        .done = on_child_done,
    };
    if (run->child.extra < 0) run->output_errno = errno;

    const char *options[5] = {WORKER_OPTION_COMMAND};
    size_t count = 1;
    if (launch->may_seek_output) options[count++] = WORKER_OPTION_OPEN_OUTPUT;
    if (launch->is_background) options[count++] = WORKER_OPTION_BACKGROUND;
    if (launch->reads_data) options[count++] = WORKER_OPTION_READ_DATA;
    run->supervisor =
        supervisor_open(launcher->loop, &(struct worker_config){
                                            .name = "renderer",
                                            .program = launcher->worker,
                                            .arguments = options,
                                            .allow_unconfined = launcher->allow_unconfined,
                                            .start_timeout_ms = START_TIMEOUT_MS,
                                            .health = &run->health,
                                            .on_change = start_once,
                                            .on_closed = free,
                                            .context = run,
                                        });
    if (run->output_errno) launch_cancel(launch);
}

void launch_copy_last_message(const struct launch *launch, char *message, size_t capacity) {
    char *log = text_trim(arena_text(launch->arena, launch->log));
    const char *line_feed = strrchr(log, '\n');
    message_text_set(message, capacity, line_feed ? line_feed + 1 : log);
}

void launch_cancel(struct launch *launch) {
    if (!launch->run) return;
    supervisor_cancel(launch->run->supervisor, &launch->run->child);
    start_once(launch->run);
}
