#include "cmd/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/macros.h"

#define BAR "##############################"

void progress_show(const char *label, int64_t done, int64_t total) {
    if (!isatty(STDERR_FILENO)) return;
    int width = (int)sizeof BAR - 1;
    int percent = (int)(100 * SMALLER(done, total) / LARGER(total, 1));
    fprintf(stderr, "\r%s [%-*.*s] %3d%%", label, width, percent * width / 100, BAR, percent);
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}
