/* Replaces glibc's fstat, in each of our programs, with the plain system call. Before 2.39, glibc
 * implements it with newfstatat, which also takes a path. A seccomp filter cannot read that path,
 * so allowing newfstatat would reveal every file's name, size and times. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#if !defined(__x86_64__) && !defined(__aarch64__)
#error "the sandbox knows the system calls of amd64 and arm64 only"
#endif

int fstat(int fd, struct stat *buf) {
    return (int)syscall(SYS_fstat, fd, buf);
}
