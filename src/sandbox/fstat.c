/* Before 2.39, glibc makes fstat out of newfstatat, which also takes a path. A filter cannot read
 * the path, so it could not allow the one without showing every file's name, size and times. This
 * is the plain system call, as in later versions; it replaces glibc's in each of our programs. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#if !defined(__x86_64__) && !defined(__aarch64__)
#error "the sandbox knows the system calls of amd64 and arm64 only"
#endif

int fstat(int fd, struct stat *buf) {
    return (int)syscall(SYS_fstat, fd, buf);
}
