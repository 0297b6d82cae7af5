#include "sandbox/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/priority.h"

#define NICENESS 10
#define CHILD_DESCRIPTORS_MAX 256
#define FIRST_JOB_FD 3
#define COMMAND_CODE_BYTES GIB /* address space for a program and its libraries */

static void close_from(int first) {
    if (close_range((unsigned)first, ~0U, 0) == 0) return;
    struct rlimit open_files = {0};
    getrlimit(RLIMIT_NOFILE, &open_files);
    for (int fd = first; (rlim_t)fd < SMALLER(open_files.rlim_cur, 65536); fd++) close(fd);
}

/* Lowers both the soft and the hard limit to `most`, or to the current soft limit if that is
 * less. */
static bool limit(int resource, rlim_t most) {
    struct rlimit now;
    if (getrlimit(resource, &now) != 0) return false;
    most = SMALLER(most, now.rlim_cur);
    return setrlimit(resource, &(struct rlimit){most, most}) == 0;
}

/* Sets the limit on core dumps to 1 byte, not 0. If dumps are piped to a handler, the kernel
 * ignores every limit but 1; and 1 is also too small for a dump to a file. */
static bool forbid_core_dumps(void) {
    struct rlimit now;
    if (getrlimit(RLIMIT_CORE, &now) != 0) return false;
    rlim_t most = SMALLER(now.rlim_max, 1);
    return setrlimit(RLIMIT_CORE, &(struct rlimit){most, most}) == 0;
}

/* Ctrl-C is for the server alone, and a worker must not control the server's terminal. setsid would
 * do both, but the kernel's autogroups share the cores equally between sessions, whatever their
 * niceness. A transcode in a session of its own would then hold up every new photo. */
static bool leave_terminal(void) {
    if (setpgid(0, 0) != 0) return false;
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0) return true;
    bool has_left = ioctl(terminal, TIOCNOTTY) == 0;
    close(terminal);
    return has_left;
}

bool confine_begin(struct confinement *c, struct err *e) {
    close_from(WORKER_SOCKET_FD + 1);
    priority_lower(NICENESS);
    c->has_seccomp = filter_is_supported();
    c->landlock_version = landlock_version();

    /* PR_SET_DUMPABLE stops every core dump, and hides this process's memory from its siblings. An
     * execve resets it, so the limit on core dumps is needed as well. */
    return (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && leave_terminal() && forbid_core_dumps() &&
            prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) ||
           fail_errno(e, "cannot drop privileges");
}

static bool measure_address_space(int64_t *bytes, struct err *e) {
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0) return fail_errno(e, "cannot open /proc/self/statm");
    char pages[32] = {0};
    ssize_t size = read(fd, pages, sizeof pages - 1);
    close(fd);
    *bytes = strtoll(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
    return size > 0 || fail(e, ERR_IO, "cannot read /proc/self/statm");
}

static void allow_reading(struct landlock_view *view, const char *path) {
    int fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) view->readable[view->readable_count++] = fd;
}

static void allow_running(struct landlock_view *view, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) view->runnable[view->runnable_count++] = fd;
}

static void prepare_for_commands(struct confinement *c) {
    static const char *const libraries[] = {"/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib",
                                            "/lib64"};
    static const char *const data[] = {"/etc/fonts",
                                       "/usr/share/fontconfig",
                                       "/var/cache/fontconfig",
                                       "/usr/share/fonts",
                                       "/usr/local/share/fonts",
                                       "/usr/share/poppler",
                                       "/usr/share/tessdata",
                                       "/usr/share/tesseract-ocr",
                                       "/usr/share/tesseract",
                                       "/usr/local/share/tessdata"};
    for (size_t i = 0; c->reads_data && i < COUNT(data); i++) allow_reading(&c->view, data[i]);
    c->command_view = c->view;
    for (size_t i = 0; i < COUNT(libraries); i++) allow_running(&c->command_view, libraries[i]);
    allow_running(&c->view, "/");
    if (c->opens_output) c->view.rewritable = open("/", O_PATH | O_CLOEXEC);
}

bool confine_parent(struct confinement *c, int scratch, struct err *e) {
    unsigned grants = scratch >= 0 ? FILTER_FILES : 0;
    unsigned commands = c->runs_commands ? FILTER_COMMAND : 0;
    if (c->opens_output && c->landlock_version > 0) commands |= FILTER_OUTPUT;
    if (c->reads_data) commands |= FILTER_DATA;
    struct filter own_filter;
    if (c->has_seccomp) {
        if (!filter_compile(&c->child_filter, grants | commands, e) ||
            !filter_compile(&own_filter, grants | commands | FILTER_FORKING, e))
            return false;
    }
    if (!measure_address_space(&c->parent_bytes, e)) return false;

    c->view = (struct landlock_view){.writable = scratch, .rewritable = -1};
    if (scratch >= 0) { /* libclamav uses iconv, which loads its converters from these */
        allow_reading(&c->view, "/usr/lib");
        allow_reading(&c->view, "/usr/lib64");
    }
#ifdef WITH_SANITIZERS
    allow_reading(&c->view, "/proc");
#endif
    if (c->runs_commands) prepare_for_commands(c);
    if (c->landlock_version > 0 && !landlock_enforce(c->landlock_version, &c->view))
        return fail_errno(e, "cannot enforce the Landlock rules");
    if (c->has_seccomp && !filter_enforce(&own_filter))
        return fail_errno(e, "cannot enforce the seccomp filter");
    return true;
}

/* Moves the job's descriptors to FIRST_JOB_FD and up, and closes all later ones. Standard input and
 * output are /dev/null already. Standard error becomes so too, or the child could write to the
 * server's log. */
static bool keep_only_job_fds(struct job_fds *job) {
    int first_spare = FIRST_JOB_FD + (int)job->count;
    for (size_t i = 0; i < job->count; i++) {
        job->fds[i] = fcntl(job->fds[i], F_DUPFD, first_spare);
    }
    for (size_t i = 0; i < job->count; i++) {
        job->fds[i] = dup2(job->fds[i], FIRST_JOB_FD + (int)i);
        if (job->fds[i] < 0) return false;
    }
    close_from(first_spare);
#ifndef WITH_SANITIZERS
    if (dup2(STDOUT_FILENO, STDERR_FILENO) < 0) return false;
#endif
    return true;
}

static bool limit_memory(int resource, int64_t bytes) {
#ifdef WITH_SANITIZERS
    (void)resource, (void)bytes; /* their shadow memory takes terabytes of address space */
    return true;
#else
    return limit(resource, (rlim_t)bytes);
#endif
}

/* The child has inherited no_new_privs and the limit on core dumps. Landlock is enforced before the
 * descriptors are closed, since its rules are made from some that the parent opened. */
bool confine_child(struct confinement *c, struct job_fds *job, int64_t memory_bytes) {
    bool has_folder = c->view.writable >= 0 && job->count > JOB_FD_EXTRA;
    c->view.writable = has_folder ? job->fds[JOB_FD_EXTRA] : -1;
    if (c->view.writable >= 0 && fchdir(c->view.writable) != 0) return false;
    if (c->landlock_version > 0 && !landlock_enforce(c->landlock_version, &c->view)) return false;
    if (!keep_only_job_fds(job) || !limit(RLIMIT_NOFILE, CHILD_DESCRIPTORS_MAX) ||
        !limit_memory(RLIMIT_AS, c->parent_bytes + memory_bytes))
        return false;
    if (c->has_seccomp) return filter_enforce(&c->child_filter);
    return true;
}

static bool redirect_standard_streams(const struct job_fds *job) {
    if (job->count != JOB_FD_COUNT || dup2(job->fds[JOB_FD_INPUT], STDIN_FILENO) < 0 ||
        dup2(job->fds[JOB_FD_EXTRA], STDOUT_FILENO) < 0 ||
        dup2(job->fds[JOB_FD_ANSWER], STDERR_FILENO) < 0)
        return false;
    close_from(STDERR_FILENO + 1);
    return true;
}

/* The input has a rule of its own, so that it can be opened again as /proc/self/fd/0. */
bool confine_command(struct confinement *c, struct job_fds *job,
                     const struct command_request *request) {
    int64_t memory_bytes = request->memory_bytes;
    struct landlock_view view = c->command_view;
    if (c->opens_output) view.rewritable = job->fds[JOB_FD_EXTRA];
    view.runnable[view.runnable_count++] = job->fds[JOB_FD_INPUT];
    allow_running(&view, request->arguments);
    allow_running(&view,
                  "/etc/ld.so.cache"); /* each time, since installing a library replaces it */

    if (c->landlock_version > 0 && !landlock_enforce(c->landlock_version, &view)) return false;
    if (!redirect_standard_streams(job) || !limit(RLIMIT_NOFILE, CHILD_DESCRIPTORS_MAX) ||
        !limit_memory(RLIMIT_AS, COMMAND_CODE_BYTES + memory_bytes) ||
        !limit_memory(RLIMIT_DATA, memory_bytes))
        return false;
    if (request->file_max_bytes > 0 && !limit(RLIMIT_FSIZE, (rlim_t)request->file_max_bytes))
        return false;
    if (c->has_seccomp) return filter_enforce(&c->child_filter);
    return true;
}
