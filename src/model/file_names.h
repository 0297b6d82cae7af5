/* Chooses names for the files in one folder of a zip or an export. Each name is valid on Linux,
 * macOS and Windows, and differs from the others even on a disk that ignores case. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* The names given out so far. Zero it before the first use. */
struct file_names {
    void *taken;
};

/* Gives out a safe name like `wanted_name`, which is UTF-8. If that is taken, it adds a number, as
 * in "heron (2).jpg". *number is the lowest number to try, where 1 means none, and is set to the
 * one that was used. */
char *file_names_take(struct file_names *names, struct arena *a, const char *wanted_name,
                      int64_t *number);
void file_names_release(struct file_names *names);

/* Replaces the characters that some system forbids. It neither shortens nor numbers the name. */
char *file_name_safe(struct arena *a, const char *wanted_name);
const char *file_name_extension(const char *name); /* From its dot on; "" if it has none. */
