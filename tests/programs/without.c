/* without seccomp|landlock PROGRAM [ARGUMENT...]
 *
 * Runs a program, and all that it starts, as on a kernel that lacks the feature. */
#include <errno.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MISSING SCMP_ACT_ERRNO(ENOSYS)

static bool hide_seccomp(scmp_filter_ctx filter) {
    struct scmp_arg_cmp the_old_way = {0, SCMP_CMP_EQ, PR_SET_SECCOMP, 0};
    return seccomp_rule_add(filter, MISSING, SCMP_SYS(seccomp), 0) == 0 &&
           seccomp_rule_add_array(filter, MISSING, SCMP_SYS(prctl), 1, &the_old_way) == 0;
}

static bool hide_landlock(scmp_filter_ctx filter) {
    return seccomp_rule_add(filter, MISSING, SCMP_SYS(landlock_create_ruleset), 0) == 0 &&
           seccomp_rule_add(filter, MISSING, SCMP_SYS(landlock_add_rule), 0) == 0 &&
           seccomp_rule_add(filter, MISSING, SCMP_SYS(landlock_restrict_self), 0) == 0;
}

int main(int argc, char **argv) {
    bool is_seccomp = argc > 2 && strcmp(argv[1], "seccomp") == 0;
    bool is_landlock = argc > 2 && strcmp(argv[1], "landlock") == 0;
    if (!is_seccomp && !is_landlock) {
        fputs("usage: without seccomp|landlock PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (!filter || !(is_seccomp ? hide_seccomp(filter) : hide_landlock(filter)) ||
        seccomp_load(filter) != 0) {
        fputs("without: cannot install the filter\n", stderr);
        return 1;
    }
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 1;
}
