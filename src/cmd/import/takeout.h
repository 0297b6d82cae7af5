/* The rules by which Google Takeout names its files and folders. Nothing here touches the disk. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* The part of a sidecar's name before its counter and ".json" is cut to this many characters. */
#define TAKEOUT_CUT 46

/* A(1).jpg is "A", "(1)" and ".jpg". The last two may be "". */
struct takeout_name {
    const char *stem;
    const char *counter;
    const char *ending;
};
struct takeout_name takeout_split(struct arena *a, const char *name);

/* A.jpg for A-edited.jpg, in any language that it knows; NULL if it is no edited copy. */
const char *takeout_unedited(struct arena *a, const char *name);

/* Calls `accept` with each name that the file's sidecar may have, the likeliest first, until it
 * returns true. A name `is_vague` if it lacks part of the file's name, and so may belong to another
 * file. */
typedef bool takeout_accept_fn(void *context, const char *sidecar_name, bool is_vague);
bool takeout_find_sidecar(struct arena *a, const char *name, takeout_accept_fn *accept,
                          void *context);

/* Takeout names the folder of each year in the owner's language, and usually gives it no album's
 * JSON file. The first is for a folder without one, and the second for the title in such a file. */
bool takeout_has_year(const char *name);
bool takeout_is_year_title(const char *title);
