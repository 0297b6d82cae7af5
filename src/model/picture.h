/* What a render learns about an original, and the thumbnails that it makes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Raise it whenever the same original would give different thumbnails: keys and URLs follow. */
#define TRANSFORM_REVISION 1

enum variant { VARIANT_S, VARIANT_M, VARIANT_L, VARIANT_COUNT };
extern const char *const variant_names[VARIANT_COUNT];

struct dimensions {
    uint32_t width;
    uint32_t height;
};

/* The longest side becomes 150, 600 or 1200, rounded to nearest; never enlarged, never 0. */
struct dimensions variant_dimensions(enum variant variant, struct dimensions upright);

/* A camera's clock: wall time with no zone, unless the file names one. */
struct taken_time {
    bool known;
    bool has_offset;
    int32_t offset_minutes; /* east of UTC */
    int64_t wall_s;         /* the date and time as written, counted as if they were UTC */
};

/* Each number is 0 if it is unknown. */
struct exposure {
    double seconds;
    double f_number;
    double iso;
    double focal_length_mm;
};

/* In degrees north and east. Both are 0 if it is unknown, as receivers without a fix write it. */
struct place {
    double latitude;
    double longitude;
};

/* What a file says about its making. Texts are valid UTF-8, and empty if they are unknown. */
struct description {
    struct exposure exposure;
    struct place place;
    char camera[128];
    char lens[128];
    char caption[2048];
};

struct picture {
    char content_type[48]; /* by content; empty if the bytes were not recognised */
    struct dimensions upright;
    struct taken_time taken;
};

/* Clients guess a type from a name that may lie, so one picture type passes for another; but a
 * picture does not pass for a video or a document. `declared` may be NULL. */
bool type_allows(const char *declared, const char *found);
