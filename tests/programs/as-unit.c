/* as-unit CALL,CALL,... PROGRAM [ARGUMENT...]
 *
 * Runs a program under the seccomp filters that systemd makes of sleetgarden.service: only those
 * calls, and then what its Restrict* and MemoryDenyWriteExecute lines take from them. */
#include <errno.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static bool load(scmp_filter_ctx filter, bool is_whole) {
    bool ok = is_whole && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return ok;
}

/* As systemd does, it passes over the calls that this machine lacks. */
static bool allow_only(char *calls) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    bool ok = filter;
    for (const char *name; ok && (name = strsep(&calls, ","));) {
        int call = seccomp_syscall_resolve_name(name);
        ok = call < 0 || seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0) == 0;
    }
    return load(filter, ok);
}

static bool deny_protection(scmp_filter_ctx filter, int call, unsigned bits) {
    struct scmp_arg_cmp test = {2, SCMP_CMP_MASKED_EQ, bits, bits};
    return seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), call, 1, &test) == 0;
}

static bool restrict_further(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool ok = filter && deny_protection(filter, SCMP_SYS(mmap), PROT_EXEC | PROT_WRITE) &&
              deny_protection(filter, SCMP_SYS(mprotect), PROT_EXEC) &&
              seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
              seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(openat2), 0) == 0;
    for (unsigned family = 0; ok && family < AF_MAX; family++) {
        struct scmp_arg_cmp test = {0, SCMP_CMP_EQ, family, 0};
        ok = family == AF_UNIX || family == AF_INET || family == AF_INET6 || family == AF_NETLINK ||
             seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EAFNOSUPPORT), SCMP_SYS(socket), 1,
                                    &test) == 0;
    }
    return load(filter, ok);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: as-unit CALL,CALL,... PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    if (!restrict_further() || !allow_only(argv[1])) {
        fputs("as-unit: cannot install the filters\n", stderr);
        return 1;
    }
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 1;
}
