/* How Google Takeout names things. Pure rules. */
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

/* Offers each name that the file's sidecar may have, the likeliest first, until one is accepted.
 * A name `is_vague` if it lacks part of the file's, and so may be another file's. */
typedef bool takeout_offer(void *context, const char *sidecar_name, bool is_vague);
bool takeout_find_sidecar(struct arena *a, const char *name, takeout_offer *offer, void *context);

bool takeout_is_year_folder(const char *name);
