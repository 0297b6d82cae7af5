/* Whether two photos are copies of one picture, and which of them is the better. Calling a photo a
 * copy invites its owner to delete it, so any doubt counts against that.
 * docs/internals/look-alikes.md has the measurements behind the limits. */
#pragma once

#include "model/look_alikes/likeness.h"
#include "model/version.h"

/* What is compared of a photo. */
struct look_alike {
    int64_t photo_key;
    int64_t group_key; /* 0 if it is in none */
    struct likeness likeness;

    struct dimensions size;
    int64_t size_bytes;
    const char *content_type;
    enum kind kind;
    struct taken_time taken;      /* by the file's own metadata */
    const char *thumbnail_sha256; /* equal pixels give equal thumbnails; may be NULL */
};

/* Only still pictures are compared, since a likeness shows one frame or page. A RAW file is left
 * out too: a JPEG that was developed from it is no substitute for it. */
bool version_can_have_copies(const struct version *v);

/* A plain picture, such as a dark frame or a white wall, looks like too many others. */
bool likeness_is_plain(const struct likeness *likeness);

enum resemblance {
    RESEMBLANCE_NONE,
    /* They look the same, but so do two frames of a burst, and they are as alike in size and
     * format. They count as copies only of a larger picture that they both resemble. */
    RESEMBLANCE_PEERS,
    RESEMBLANCE_COPIES,
};

/* `distance` is set unless the result is RESEMBLANCE_NONE. The closer copy has the smaller one. */
enum resemblance copies_compare(const struct look_alike *one, const struct look_alike *other,
                                double *distance);

/* The clockwise rotation, in degrees, that makes `one` lie as its copy `other` does. */
int copies_rotation(const struct look_alike *one, const struct look_alike *other);

/* Whether two groups may become one: every photo of each must resemble every photo of the other. */
bool copies_may_join(const struct look_alike *ones, size_t one_count,
                     const struct look_alike *others, size_t other_count);

/* Negative if `a` is the better one to keep, as qsort wants it. */
int copies_best_first(const struct version *a, const struct version *b);
