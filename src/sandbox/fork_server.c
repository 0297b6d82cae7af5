#include "sandbox/fork_server.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/priority.h"
#include "base/release.h"
#include "base/text.h"
#include "sandbox/confine.h"
#include "sandbox/misbehave.h"

struct child {
    pid_t pid;
    uint64_t job;
    struct child *next;
};

/* A process runs only one fork server, so its state is global. It always ends by _exit, since exit
 * handlers may make system calls that the sandbox forbids. */
static const struct worker_program *program;
static struct confinement confinement;
static struct child *children;

void work_answer(const struct work *work, const void *bytes, size_t size) {
    if (size > 0 && write(work->answer, bytes, size) != (ssize_t)size) _exit(EXIT_FAILURE);
}

static _Noreturn void execute_command(const void *request_bytes, struct job_fds *fds) {
    static struct command_request request;
    static const char *command[sizeof request.arguments + 1] = {request.arguments};
    memcpy(&request, request_bytes, sizeof request);
    for (uint32_t i = 1; i < request.argument_count; i++)
        command[i] = strchr(command[i - 1], 0) + 1;

    /* Tesseract's threads would multiply its CPU time, and only this variable turns them off. */
    const char *environment[] = {confinement.reads_data ? "OMP_THREAD_LIMIT=1" : NULL, NULL};
    if (confine_command(&confinement, fds, &request)) filter_execute(command, environment);
    _exit(COMMAND_NOT_STARTED);
}

static pid_t fork_child(struct job_fds fds, const void *request) {
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid != 0) return pid;

    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
    if (confinement.runs_commands) execute_command(request, &fds);

    if (!confine_child(&confinement, &fds, program->memory_bytes(request))) _exit(EXIT_FAILURE);
    int extra = fds.count > JOB_FD_EXTRA ? fds.fds[JOB_FD_EXTRA] : -1;
    struct work work = {fds.fds[JOB_FD_INPUT], fds.fds[JOB_FD_ANSWER], extra, request};
#ifdef WITH_FAILPOINTS
    misbehave_if_asked(program->name, &work);
#endif
    program->work(&work);
    _exit(EXIT_SUCCESS);
}

bool fork_server_try(const struct job_fds *fds, struct err *e) {
    struct message empty = {0};
    int status = 0;
    pid_t pid = fork_child(*fds, empty.body);
    if (pid < 0 || waitpid(pid, &status, 0) < 0) return fail_errno(e, "cannot fork");
    if (WIFSIGNALED(status)) return fail(e, ERR_IO, "it died of signal %d", WTERMSIG(status));
    return status == 0 || fail(e, ERR_IO, "it exited with status %d", WEXITSTATUS(status));
}

static void send_to_server(struct message message) {
    if (!message_send(WORKER_SOCKET_FD, message, NULL)) _exit(EXIT_FAILURE);
}

static void start_job(const struct message *run, const struct job_fds *fds) {
    errno = EMFILE; /* the kernel drops the descriptors that it has no room for */
    pid_t pid = fds->count > JOB_FD_ANSWER ? fork_child(*fds, run->body) : -1;
    if (pid < 0) {
        send_to_server(
            (struct message){.type = MESSAGE_NOT_FORKED, .job = run->job, .status = errno});
        return;
    }
    struct child *child = HEAP_NEW(struct child);
    *child = (struct child){.pid = pid, .job = run->job, .next = children};
    children = child;
}

static void kill_job(uint64_t job) {
    for (const struct child *child = children; child; child = child->next) {
        if (child->job == job) kill(child->pid, SIGKILL);
    }
}

static void handle_server_message(void) {
    struct message message;
    struct job_fds fds;
    if (!message_receive(WORKER_SOCKET_FD, &message, &fds)) _exit(EXIT_SUCCESS);
    if (message.type == MESSAGE_RUN) start_job(&message, &fds);
    if (message.type == MESSAGE_KILL) kill_job(message.job);
    if (message.type == MESSAGE_PING) send_to_server((struct message){.type = MESSAGE_PONG});
    job_fds_close(&fds);
}

static int64_t microseconds(struct timeval time) {
    return time.tv_sec * 1000000 + time.tv_usec;
}

static void reap_children(int signals) {
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof signal) < 0) _exit(EXIT_FAILURE);

    int status;
    struct rusage usage;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        struct child **link = &children;
        while (*link && (*link)->pid != pid) link = &(*link)->next;
        struct child *child = *link;
        if (!child) continue;
        send_to_server((struct message){
            .type = MESSAGE_ENDED,
            .job = child->job,
            .status = status,
            .cpu_us = microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
        });
        *link = child->next;
        free(child);
    }
}

static _Noreturn void serve(int signals) {
    struct pollfd sources[] = {{WORKER_SOCKET_FD, POLLIN, 0}, {signals, POLLIN, 0}};
    for (;;) {
        if (TEMP_FAILURE_RETRY(poll(sources, COUNT(sources), -1)) < 0) _exit(EXIT_FAILURE);
        if (sources[0].revents) handle_server_message();
        if (sources[1].revents) reap_children(signals);
    }
}

static struct message first_message(enum message_type type) {
    return (struct message){.type = type,
                            .has_seccomp = confinement.has_seccomp,
                            .has_landlock = confinement.landlock_version > 0};
}

static _Noreturn void give_up(enum message_type type, const char *problem) {
    struct message message = first_message(type);
    TEXT_SET(message.body, problem);
    send_to_server(message);
    _exit(EXIT_FAILURE);
}

static bool watch_children(int *signals, struct err *e) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    *signals = signalfd(-1, &set, SFD_CLOEXEC);
    return *signals >= 0 || fail_errno(e, "cannot watch for children");
}

static _Noreturn void print_usage_and_exit(const char *option) {
    bool wants_version = text_equal(option, "--version");
    bool was_asked = wants_version || text_equal(option, "--help");
    FILE *out = was_asked ? stdout : stderr;
    fprintf(out, "sleetgarden-%s " SLEETGARDEN_VERSION "\n", program->name);
    if (!wants_version) {
        fprintf(out, "%s\nIt is not run by hand: `sleetgarden serve` starts it.\n",
                program->purpose);
    }
    exit(was_asked ? EXIT_SUCCESS : 2);
}

static bool has_option(char **arguments, const char *option) {
    while (*arguments && !text_equal(*arguments, option)) arguments++;
    return *arguments;
}

void fork_server_main(const struct worker_program *worker, char **argv) {
    program = worker;
    const char *option = argv[0] ? argv[1] : NULL;
    bool allow_unconfined = text_equal(option, WORKER_OPTION_ALLOW_UNCONFINED);
    if (!allow_unconfined && !text_equal(option, WORKER_OPTION_CONFINED))
        print_usage_and_exit(option);
    confinement.runs_commands = worker->runs_commands && text_equal(argv[2], WORKER_OPTION_COMMAND);
    if (confinement.runs_commands) {
        confinement.opens_output = has_option(argv + 3, WORKER_OPTION_OPEN_OUTPUT);
        confinement.reads_data = has_option(argv + 3, WORKER_OPTION_READ_DATA);
        if (has_option(argv + 3, WORKER_OPTION_BACKGROUND)) priority_be_last();
    }

    struct err e;
    if (!confine_begin(&confinement, &e)) give_up(MESSAGE_FAILED, e.text);
    if (!confinement.has_seccomp && !allow_unconfined) {
        give_up(MESSAGE_CANNOT_CONFINE,
                "this system offers no seccomp filters, so a hostile file could not be contained; "
                "enable them in the kernel or container, or set allow_unconfined to take the risk");
    }

    int signals;
    struct preparation preparation = {.scratch = -1};
    bool ok = watch_children(&signals, &e);
    if (ok && !confinement.runs_commands) ok = program->prepare(argv + 2, &preparation, &e);
    if (ok) ok = confine_parent(&confinement, preparation.scratch, &e);
    if (ok && program->prove) ok = program->prove(&e);
    if (!ok) give_up(MESSAGE_FAILED, e.text);

    struct message ready = first_message(MESSAGE_READY);
    memcpy(ready.body, preparation.greeting, sizeof ready.body);
    send_to_server(ready);
    serve(signals);
}
