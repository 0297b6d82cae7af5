/* A worker on the real fork server and the real confinement, whose child does what its file says:
 * a verb, and perhaps a space and an argument. It stands in for the scanner when it is given the
 * scanner's arguments, and else for the renderer. As the renderer it takes a file that begins with
 * "video " for a video, and under the name ffmpeg it obeys the rest.
 *
 * An attempt on the sandbox answers with a failure whose text is "done" or "refused". */
#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "model/failure.h"
#include "model/render_wire.h"
#include "sandbox/fork_server.h"
#include "sandbox/scan_wire.h"

static bool is_scanner;
static pid_t parent;

static bool try_read(const char *path) {
    return open(path, O_RDONLY) >= 0;
}

static bool try_write(const char *path) {
    return open(path, O_WRONLY | O_CREAT, 0600) >= 0;
}

static bool try_truncate(const char *path) {
    return open(path, O_ACCMODE | O_TRUNC) >= 0;
}

static bool try_stat(const char *path) {
    struct stat status;
    return fstatat(AT_FDCWD, path, &status, AT_EMPTY_PATH) == 0;
}

static bool try_list(const char *path) {
    return opendir(path) != NULL;
}

static bool try_chmod(const char *path) {
    return chmod(path, 0777) == 0;
}

static bool try_unlink(const char *path) {
    return unlink(path) == 0;
}

static bool try_exec(const char *path) {
    return execl(path, path, NULL) == 0;
}

static bool try_allocate(const char *bytes) {
    static void *volatile kept;
    kept = malloc(strtoul(bytes, NULL, 10));
    return kept != NULL;
}

static bool try_descriptor(const char *number) {
    struct stat status;
    return fstat((int)strtol(number, NULL, 10), &status) == 0;
}

static bool try_nest(const char *levels) {
    char path[200] = "d";
    for (size_t left = strtoul(levels, NULL, 10), end = 1; left > 0; left--, end += 2) {
        if (mkdir(path, left == 1 ? 0 : 0700) != 0) return false;
        text_copy(path + end, sizeof path - end, "/d");
    }
    return true;
}

static void *execute(void *path) {
    try_exec(path);
    return NULL;
}

/* A new thread has no death signal, and its execve would make it the whole process. */
static bool try_exec_in_thread(const char *path) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, execute, strdup(path)) != 0) abort();
    return pthread_join(thread, NULL) != 0;
}

static _Noreturn void *hang(UNUSED void *nothing) {
    for (int never = 0;;) syscall(SYS_futex, &never, FUTEX_WAIT_PRIVATE, 0, NULL);
}

/* Only the first thread has the death signal. */
static _Noreturn void hang_in_another_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, hang, NULL) == 0) syscall(SYS_exit, 0);
    abort();
}

static const struct {
    const char *verb;
    bool (*attempt)(const char *argument);
} attempts[] = {
    {"read", try_read},         {"write", try_write},
    {"truncate", try_truncate}, {"stat", try_stat},
    {"list", try_list},         {"chmod", try_chmod},
    {"unlink", try_unlink},     {"exec", try_exec},
    {"allocate", try_allocate}, {"descriptor", try_descriptor},
    {"nest", try_nest},         {"thread-exec", try_exec_in_thread},
};

static bool attempt(const char *verb, const char *argument) {
    for (size_t i = 0; i < COUNT(attempts); i++) {
        if (text_equal(verb, attempts[i].verb)) return attempts[i].attempt(argument);
    }
    if (text_equal(verb, "socket")) return socket(AF_INET, SOCK_STREAM, 0) >= 0;
    if (text_equal(verb, "fork")) return fork() >= 0;
    if (text_equal(verb, "kill")) return kill(parent, SIGKILL) == 0;
    if (text_equal(verb, "tgkill")) return tgkill(parent, parent, SIGKILL) == 0;
    if (text_equal(verb, "setown")) return fcntl(STDIN_FILENO, F_SETOWN, parent) == 0;
    if (text_equal(verb, "trace")) return ptrace(PTRACE_SEIZE, parent, NULL, NULL) == 0;
    if (text_equal(verb, "environment")) return environ[0] != NULL;
    if (text_equal(verb, "abort")) abort();
    if (text_equal(verb, "exit")) _exit((int)strtol(argument, NULL, 10));
    if (text_equal(verb, "outlive")) return prctl(PR_SET_PDEATHSIG, 0) == 0;
    if (text_equal(verb, "hang")) hang(NULL);
    if (text_equal(verb, "thread-hang")) hang_in_another_thread();
    return true;
}

static void report(const struct work *work, const char *text) {
    struct scan_answer scan = {.outcome = SCAN_UNSCANNABLE};
    struct render_answer render = {.failure_class = FAILURE_PERMANENT, .reason = REASON_CORRUPT};
    TEXT_SET(scan.text, text);
    TEXT_SET(render.detail, text);
    if (is_scanner) work_answer(work, &scan, sizeof scan);
    if (!is_scanner) work_answer(work, &render, sizeof render);
}

static int64_t memory_bytes(const void *request_bytes) {
    struct render_request request;
    memcpy(&request, request_bytes, sizeof request);
    return is_scanner ? GIB : request.memory_bytes;
}

/* "needs BYTES [WORST] VERB" asks for memory before it obeys; "greedy" always asks for more. */
static void obey(const struct work *work) {
    static char order[4096];
    ssize_t size = pread(work->input, order, sizeof order - 1, 0);
    if (text_after(order, "say ")) {
        work_answer(work, order + strlen("say "), (size_t)size - strlen("say "));
        return;
    }
    while (text_equal(order, "flood")) work_answer(work, order, sizeof order);

    char *rest = order;
    struct render_answer more = {0};
    if (text_equal(order, "greedy")) more.needs_bytes = memory_bytes(work->request) + 1;
    if (text_after(order, "needs ")) {
        more.needs_bytes = strtoll(order + strlen("needs "), &rest, 10);
        more.needs_at_worst_bytes = strtoll(rest, &rest, 10);
    }
    if (text_after(order, "video ")) {
        more = (struct render_answer){.needs_bytes = 100 * MIB,
                                      .program_step = {PROGRAM_POSTER},
                                      .content_type = "video/mp4"};
    }
    if (more.needs_bytes > memory_bytes(work->request)) {
        work_answer(work, &more, sizeof more);
        return;
    }
    rest += strspn(rest, " ");
    const char *verb = strsep(&rest, " ");
    if (text_equal(verb, "crash-below") && rest &&
        memory_bytes(work->request) < strtoll(rest, NULL, 10))
        _exit(EXIT_FAILURE);
    report(work, attempt(verb, rest ? rest : "") ? "done" : "refused");
}

static int obey_as_ffmpeg(void) {
    static char order[4096];
    if (pread(STDIN_FILENO, order, sizeof order - 1, (off_t)strlen("video ")) < 0) abort();
    char *rest = order;
    const char *verb = strsep(&rest, " ");
    fputs(attempt(verb, rest ? rest : "") ? "done" : "refused", stderr);
    return EXIT_FAILURE;
}

static bool prepare(char **arguments, struct preparation *preparation, struct err *e) {
    parent = getpid();
    is_scanner = arguments[0] != NULL;
    if (!is_scanner) return true;
    preparation->scratch = open(arguments[1], O_RDONLY | O_DIRECTORY);
    return preparation->scratch >= 0 || fail_errno(e, "cannot open the temp folder");
}

int main(int argc UNUSED, char **argv) {
    if (text_ends_with(argv[0], "/ffmpeg")) return obey_as_ffmpeg();
    static const struct worker_program program = {
        .name = "puppet",
        .purpose = "A worker for tests, which does what each file tells it.",
        .prepare = prepare,
        .memory_bytes = memory_bytes,
        .runs_commands = true,
        .work = obey,
    };
    fork_server_main(&program, argv);
}
