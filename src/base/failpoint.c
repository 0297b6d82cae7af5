#include "base/failpoint.h"

#ifdef WITH_FAILPOINTS

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

struct armed {
    char name[64];
    char action[16];
    int64_t fires_on_hit;
    atomic_llong hits;
};

static struct armed armed[8];
static size_t armed_count;

static void arm_from_environment(void) {
    char list[512];
    TEXT_COPY(list, getenv("FAILPOINTS"));
    char *rest = list;
    for (char *item; (item = strsep(&rest, ",")) && *item && armed_count < COUNT(armed);) {
        struct armed *point = &armed[armed_count++];
        TEXT_COPY(point->name, strsep(&item, "="));
        TEXT_COPY(point->action, strsep(&item, "@"));
        if (!text_to_count(item, &point->fires_on_hit)) point->fires_on_hit = 1;
    }
}

static bool fire(const struct armed *point) {
    fprintf(stderr, "{\"message\":\"failpoint fired\",\"name\":\"%s\"}\n", point->name);
    if (text_equal(point->action, "kill")) kill(getpid(), SIGKILL);
    if (text_equal(point->action, "hold")) {
        const char *gate = getenv("FAILPOINT_GATE");
        while (gate && access(gate, F_OK) == 0) usleep(2000);
        return false;
    }
    errno = text_equal(point->action, "ENOSPC") ? ENOSPC : EIO;
    return true;
}

bool failpoint_fires(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, arm_from_environment);
    for (struct armed *point = armed; point < armed + armed_count; point++) {
        if (text_equal(point->name, name) && ++point->hits == point->fires_on_hit) {
            return fire(point);
        }
    }
    return false;
}

#endif
