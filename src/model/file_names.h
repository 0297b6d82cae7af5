/* Names for files that go into one folder of somebody else's disk. Each is a single step of a path
 * on Linux, macOS and Windows, and differs from the others even where case does not count. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* Starts zeroed. */
struct file_names {
    void *taken;
};

/* `wish` is UTF-8. If it is taken, it gets a number, as in "heron (2).jpg". *number is the lowest
 * to try, where 1 stands for none, and becomes the one that was given. */
char *file_names_take(struct file_names *names, struct arena *a, const char *wish, int64_t *number);
void file_names_release(struct file_names *names);

char *file_name_safe(struct arena *a, const char *wish); /* Neither cut nor numbered. */
const char *file_name_extension(const char *name);       /* From its dot on; "" if it has none. */
