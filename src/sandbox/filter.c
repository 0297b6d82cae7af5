#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* If `mask` is set, the rule applies only where (argument & mask) == value. libseccomp leaves out
 * the calls that an architecture lacks, such as open and mkdir on arm64. */
struct rule {
    int call;
    uint32_t action;
    unsigned argument;
    uint32_t mask;
    uint32_t value;
};
/* clang-format off */
#define ALLOW(name) {SCMP_SYS(name), SCMP_ACT_ALLOW, 0, 0, 0}
#define ALLOW_BITS(name, argument, mask, value) \
    {SCMP_SYS(name), SCMP_ACT_ALLOW, argument, mask, value}
#define ALLOW_IF(name, argument, value) ALLOW_BITS(name, argument, UINT32_MAX, value)

/* The call is skipped. */
#define ANSWER(name, error) {SCMP_SYS(name), SCMP_ACT_ERRNO(error), 0, 0, 0}

static const struct rule computing[] = {
    ALLOW(read), ALLOW(pread64), ALLOW(write), ALLOW(writev), ALLOW(lseek), ALLOW(fstat),
    ALLOW(close), ALLOW(brk), ALLOW(munmap), ALLOW(mremap), ALLOW(futex), ALLOW(getrandom),
    ALLOW(clock_gettime), ALLOW(gettimeofday), ALLOW(time), ALLOW(getpid), ALLOW(gettid),
    ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(restart_syscall),
    ALLOW(exit), ALLOW(exit_group),
    ALLOW(sysinfo), /* qsort asks how much memory there is */
    ALLOW_IF(madvise, 2, MADV_DONTNEED), ALLOW_IF(madvise, 2, MADV_HUGEPAGE),
    ANSWER(tgkill, EPERM), /* abort then ends in a trap: a crash, not a violation */
};

static const struct rule without_files[] = {
    ALLOW_BITS(mmap, 2, PROT_EXEC, 0),
    ALLOW_BITS(mprotect, 2, PROT_EXEC, 0),
    ANSWER(openat, EACCES), /* libraries look for optional files, such as /proc/cpuinfo */
    ANSWER(newfstatat, EACCES),
};

#define CLONE_AS_PTHREAD (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | \
    CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)

/* The HEVC codec cannot work without a thread. A thread shares its process's confinement. */
static const struct rule threading[] = {
    ALLOW_IF(clone, 0, CLONE_AS_PTHREAD), ALLOW(set_robust_list), ALLOW(rseq),
    ANSWER(clone3, ENOSYS), /* its flags are out of a filter's sight; libc falls back on clone */
    ANSWER(sched_getaffinity, ENOSYS), /* or the AV1 codec would take memory for every core */
    {SCMP_SYS(prctl), SCMP_ACT_ERRNO(EPERM), 0, UINT32_MAX, PR_SET_NAME},
};

/* openat is limited to the flags that Landlock checks. Landlock does not check O_PATH, the access
 * mode 3 or, before its third version, O_TRUNC on a file that is not opened for writing. Nor does
 * it stop chmod, so that is skipped and reported as a success. */
static const struct rule with_files[] = {
    ALLOW(mmap), ALLOW(mprotect), /* iconv loads character sets as libraries */
    ALLOW_BITS(openat, 2, O_ACCMODE | O_PATH | O_TRUNC, O_RDONLY),
    ALLOW_BITS(openat, 2, O_ACCMODE | O_PATH, O_WRONLY),
    ALLOW_BITS(openat, 2, O_ACCMODE | O_PATH, O_RDWR),
    ALLOW(newfstatat), ALLOW(statx), ALLOW(fstatfs), ALLOW(access), ALLOW(faccessat),
    ALLOW(faccessat2), ALLOW(getdents64), ALLOW(getcwd), ALLOW(mkdir), ALLOW(mkdirat),
    ALLOW(rmdir), ALLOW(unlink), ALLOW(unlinkat), ALLOW(rename), ALLOW(renameat),
    ALLOW(pwrite64), ALLOW(ftruncate), ALLOW(dup), ALLOW(umask),
    ALLOW_IF(fcntl, 1, F_GETFD), ALLOW_IF(fcntl, 1, F_SETFD), ALLOW_IF(fcntl, 1, F_GETFL),
    ALLOW_IF(fcntl, 1, F_DUPFD_CLOEXEC),
    ANSWER(chmod, 0), ANSWER(fchmod, 0), ANSWER(fchmodat, 0),
    ANSWER(readlink, EACCES), ANSWER(readlinkat, EACCES),
    ANSWER(ioctl, ENOTTY),
};

/* What the dynamic loader, ffmpeg and its two hundred libraries ask for. Since version 6 it cannot
 * do without threads. clone3 hides its flags from a filter; glibc falls back on clone. */
static const struct rule running_commands[] = {
    ALLOW(mmap), ALLOW(mprotect), ALLOW(arch_prctl), ALLOW(set_tid_address),
    ALLOW(set_robust_list), ALLOW(rseq), ALLOW(newfstatat), ALLOW(getrusage), ALLOW(uname),
    ALLOW(getuid), ALLOW(geteuid), ALLOW(getgid), ALLOW(getegid), ALLOW(sched_getaffinity),
    ALLOW(sched_yield), ALLOW(clock_nanosleep), ALLOW(clock_getres), ALLOW(dup),
    ALLOW_BITS(openat, 2, O_ACCMODE | O_PATH | O_TRUNC | O_CREAT, O_RDONLY),
    ALLOW_IF(clone, 0, CLONE_AS_PTHREAD), ANSWER(clone3, ENOSYS),
    ALLOW_IF(fcntl, 1, F_GETFD), ALLOW_IF(fcntl, 1, F_SETFD), ALLOW_IF(fcntl, 1, F_GETFL),
    ALLOW_IF(prctl, 0, PR_CAPBSET_READ), ALLOW_IF(prctl, 0, PR_SET_NAME),
    ALLOW_IF(prctl, 0, PR_GET_NAME),
    ANSWER(statfs, EACCES), ANSWER(statx, ENOSYS), ANSWER(readlink, EACCES),
    ANSWER(readlinkat, EACCES), ANSWER(getcwd, EACCES), ANSWER(ioctl, ENOTTY),
    ANSWER(get_mempolicy, ENOSYS), ANSWER(set_mempolicy, ENOSYS),
    ANSWER(mlock, 0), /* or a warning of libgcrypt's would come first in ffmpeg's log */
};

static const struct rule without_data[] = {
    ANSWER(access, ENOENT), ANSWER(faccessat, ENOENT), ANSWER(faccessat2, ENOENT),
    ANSWER(getdents64, EACCES), /* without Landlock, libnuma gets to open a folder of /sys */
};

/* Fontconfig lists the folders of fonts, and tries to write its cache if that is out of date. It
 * does without one once `access` says that no folder can be written. */
#define ONLY_TO_READ(name, argument) \
    ALLOW_BITS(name, argument, W_OK, 0), {SCMP_SYS(name), SCMP_ACT_ERRNO(EACCES), argument, W_OK, W_OK}
static const struct rule with_data[] = {
    ALLOW(getdents64), ALLOW(fstatfs), ANSWER(fadvise64, 0),
    ONLY_TO_READ(access, 1), ONLY_TO_READ(faccessat, 2), ONLY_TO_READ(faccessat2, 2),
    {SCMP_SYS(openat), SCMP_ACT_ERRNO(EACCES), 2, O_ACCMODE, O_RDWR}, /* to lock that cache */
    ANSWER(mkdir, EACCES), ANSWER(mkdirat, EACCES), ANSWER(chmod, EACCES), ANSWER(fchmodat, EACCES),
    ANSWER(unlink, EACCES), ANSWER(unlinkat, EACCES), ANSWER(utimensat, EACCES),
};

static const struct rule opening_output[] = {ALLOW_BITS(openat, 2, O_ACCMODE | O_PATH, O_WRONLY)};

/* Stops a command from changing its resource limits. A parent needs the call, to set its
 * children's. */
static const struct rule keeping_limits[] = {ANSWER(prlimit64, EPERM)};

#define CLONE_BEYOND_FORK (~(uint32_t)(CSIGNAL | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID))

/* The calls of a fork server, and those that a child makes between the fork and its own filter. */
static const struct rule forking[] = {
    ALLOW(recvmsg), ALLOW(sendmsg), ALLOW(poll), ALLOW(ppoll), ALLOW(wait4),
    ALLOW_BITS(clone, 0, CLONE_BEYOND_FORK, 0), ALLOW(set_robust_list), ALLOW_IF(kill, 1, SIGKILL),
    ALLOW(getppid), ALLOW(dup2), ALLOW(dup3), ALLOW_IF(fcntl, 1, F_DUPFD), ALLOW(close_range),
    ALLOW(fchdir), ALLOW_IF(prlimit64, 0, 0), ALLOW(seccomp),
    ALLOW_IF(prctl, 0, PR_SET_PDEATHSIG), ALLOW_IF(prctl, 0, PR_SET_NO_NEW_PRIVS),
    ALLOW(landlock_create_ruleset), ALLOW(landlock_add_rule), ALLOW(landlock_restrict_self),
};

#ifdef WITH_SANITIZERS
/* What the sanitizers need in order to watch memory and print a report. */
static const struct rule sanitizing[] = {
    ALLOW(madvise), ALLOW(sigaltstack), ALLOW(sched_yield), ALLOW(nanosleep),
    ALLOW(getrlimit), ALLOW(pipe), ALLOW(pipe2), ALLOW(getuid), ALLOW(open), ALLOW(stat),
    ALLOW(readlink), ALLOW(readlinkat), ANSWER(ioctl, ENOTTY), ALLOW_IF(fcntl, 1, F_SETFD),
};
#endif
/* clang-format on */

/* Returns a negative errno, as libseccomp does. Of two rules for one call, the first stays. */
static int add_rules(scmp_filter_ctx context, const struct rule *rules, size_t count) {
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        struct scmp_arg_cmp test = {rule->argument, SCMP_CMP_MASKED_EQ, rule->mask, rule->value};
        int result = seccomp_rule_add_array(context, rule->action, rule->call, !!rule->mask, &test);
        if (result < 0) return result;
    }
    return 0;
}
#define ADD_RULES(context, rules) add_rules(context, rules, COUNT(rules))

/* A child may call execve only once, since an execve from a second thread, or of a file with
 * capabilities, would clear the signal that kills it when its parent dies. A filter cannot count
 * calls, so it demands this random key in a fourth argument, which the kernel ignores. The first
 * execve erases the key with the rest of the old program's memory. */
static uint64_t execute_key;

static int add_one_execve(scmp_filter_ctx context) {
    if (!execute_key && getrandom(&execute_key, sizeof execute_key, 0) < 0) return -errno;
    int result = seccomp_rule_add(context, SCMP_ACT_ALLOW, SCMP_SYS(execve), 1,
                                  SCMP_A3(SCMP_CMP_EQ, execute_key));
    if (result < 0) return result;
    return seccomp_rule_add(context, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(execve), 1,
                            SCMP_A3(SCMP_CMP_NE, execute_key));
}

void filter_execute(const char *const *command, const char *const *environment) {
    syscall(SYS_execve, command[0], command, environment, execute_key);
}

static int add_granted_rules(scmp_filter_ctx context, unsigned grants) {
    int result = seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
#ifdef WITH_SANITIZERS
    if (result == 0) result = ADD_RULES(context, sanitizing);
#endif
    if (result == 0) result = ADD_RULES(context, computing);
    if (result == 0 && (grants & FILTER_FILES)) result = ADD_RULES(context, with_files);
    if (result == 0 && (grants & FILTER_COMMAND)) result = ADD_RULES(context, running_commands);
    if (result == 0 && (grants & FILTER_DATA)) result = ADD_RULES(context, with_data);
    if (result == 0 && (grants & FILTER_COMMAND) && !(grants & FILTER_DATA))
        result = ADD_RULES(context, without_data);
    if (result == 0 && (grants & FILTER_COMMAND)) result = add_one_execve(context);
    if (result == 0 && (grants & FILTER_OUTPUT)) result = ADD_RULES(context, opening_output);
    if (result == 0 && (grants & FILTER_COMMAND) && !(grants & FILTER_FORKING))
        result = ADD_RULES(context, keeping_limits);
    if (result == 0 && !(grants & (FILTER_FILES | FILTER_COMMAND)))
        result = ADD_RULES(context, without_files);
    if (result == 0 && !(grants & (FILTER_FILES | FILTER_COMMAND)))
        result = ADD_RULES(context, threading);
    if (result == 0 && (grants & FILTER_FORKING)) result = ADD_RULES(context, forking);
    return result;
}

/* libseccomp 2.5 exports only to a descriptor. */
static int export(scmp_filter_ctx context, struct filter *filter) {
    int fd = memfd_create("filter", MFD_CLOEXEC);
    if (fd < 0) return -errno;
    int result = seccomp_export_bpf(context, fd);
    ssize_t size = pread(fd, filter->code, sizeof filter->code, 0);
    close(fd);
    if (result < 0) return result;
    if (size <= 0 || (size_t)size == sizeof filter->code) return -E2BIG;
    filter->length = (unsigned short)((size_t)size / sizeof filter->code[0]);
    return 0;
}

bool filter_is_supported(void) {
    uint32_t action = SECCOMP_RET_KILL_PROCESS;
    return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0;
}

bool filter_compile(struct filter *filter, unsigned grants, struct err *e) {
    scmp_filter_ctx context = seccomp_init(SCMP_ACT_KILL_PROCESS);
    if (!context) return fail(e, ERR_IO, "cannot set up libseccomp");
    int result = add_granted_rules(context, grants);
    if (result == 0) result = export(context, filter);
    seccomp_release(context);
    errno = -result;
    return result == 0 || fail_errno(e, "cannot compile the seccomp filter");
}

bool filter_enforce(struct filter *filter) {
    struct sock_fprog program = {filter->length, filter->code};
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0;
}
