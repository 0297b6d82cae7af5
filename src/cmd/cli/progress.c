#include "cmd/cli/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/macros.h"

#define BAR "##############################"
#define REDRAW_MS 100

static int64_t drawn_ms; /* 0 while the line is clear */

static bool is_due(void) {
    int64_t now_ms = clock_monotonic_ms();
    if (drawn_ms && now_ms - drawn_ms < REDRAW_MS) return false;
    drawn_ms = now_ms;
    return isatty(STDERR_FILENO);
}

void progress_show(const char *label, int64_t done, int64_t total) {
    if (!is_due()) return;
    int width = (int)sizeof BAR - 1;
    int percent = (int)(100 * SMALLER(done, total) / LARGER(total, 1));
    fprintf(stderr, "\r%s [%-*.*s] %3d%%", label, width, percent * width / 100, BAR, percent);
}

void progress_count(const char *label, int64_t files) {
    if (is_due()) fprintf(stderr, "\r%s: %lld files", label, (long long)files);
}

void progress_clear(void) {
    drawn_ms = 0;
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}
