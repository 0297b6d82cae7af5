#include "base/failpoint.h"

#ifdef WITH_FAILPOINTS

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define LIST_CAPACITY 512

struct armed {
    char name[64];
    char action[16];
    int64_t hits_left;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct armed armed[8];
static size_t armed_count;

static void arm(char *list) {
    armed_count = 0;
    for (char *item; (item = strsep(&list, ",")) && *item && armed_count < COUNT(armed);) {
        struct armed *point = &armed[armed_count++];
        TEXT_COPY(point->name, strsep(&item, "="));
        TEXT_COPY(point->action, strsep(&item, "@"));
        if (!text_to_count(item, &point->hits_left)) point->hits_left = 1;
    }
}

static void arm_from_environment(void) {
    char list[LIST_CAPACITY];
    TEXT_COPY(list, getenv("FAILPOINTS"));
    arm(list);
}

static void rearm_from_orders_file(void) {
    const char *path = getenv("FAILPOINT_ORDERS");
    if (!path) return;

    /* The file is renamed before it is read, so that a newer one is not removed unread. */
    char taken[PATH_MAX];
    snprintf(taken, sizeof taken, "%s.taken", path);
    int fd = rename(path, taken) == 0 ? open(taken, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) return;
    char list[LIST_CAPACITY] = "";
    if (read(fd, list, sizeof list - 1) >= 0) arm(list);
    close(fd);
}

static void add_to_journal(const char *name, const char *action) {
    const char *path = getenv("FAILPOINT_JOURNAL");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (fd < 0) return;
    dprintf(fd, "%s %s\n", name, action);
    close(fd);
}

/* Returns the point that this hit fires, or one without an action. */
static struct armed count_hit(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, arm_from_environment);

    struct armed due = {0};
    pthread_mutex_lock(&lock);
    rearm_from_orders_file();
    for (struct armed *point = armed; point < armed + armed_count; point++) {
        if (text_equal(point->name, name) && --point->hits_left == 0) due = *point;
    }
    add_to_journal(name, due.action);
    pthread_mutex_unlock(&lock);
    return due;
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
    struct armed due = count_hit(name);
    return *due.action && fire(&due);
}

#endif
