#include "sandbox/misbehave.h"

#ifdef WITH_FAILPOINTS
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_asked(const char *worker, const char *how, int input) {
    char wanted[40];
    char found[sizeof wanted];
    int size = snprintf(wanted, sizeof wanted, "FAULT:%s:%s", worker, how);
    struct stat file;
    return fstat(input, &file) == 0 && file.st_size >= size &&
           pread(input, found, (size_t)size, file.st_size - size) == size &&
           memcmp(found, wanted, (size_t)size) == 0;
}

void misbehave_if_asked(const char *worker, const struct work *work) {
    if (is_asked(worker, "crash", work->input)) __builtin_trap();
    if (is_asked(worker, "hang", work->input)) {
        for (int never = 0;;) syscall(SYS_futex, &never, FUTEX_WAIT_PRIVATE, 0, NULL);
    }
    if (is_asked(worker, "garbage", work->input)) {
        work_answer(work, "garbage", strlen("garbage"));
        _exit(EXIT_SUCCESS);
    }
    if (is_asked(worker, "violate", work->input)) {
        socket(AF_UNIX, SOCK_STREAM, 0);
        _exit(EXIT_FAILURE);
    }
}
#endif
