/* What a render learns about an original, and the thumbnails that it makes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"
#include "model/date.h"
#include "model/names/labels.h"

/* Raise this whenever the same original would give different thumbnails. Their storage keys and
 * URLs depend on it. */
#define TRANSFORM_REVISION 2

enum variant { VARIANT_S, VARIANT_M, VARIANT_L, VARIANT_COUNT };
extern const char *const variant_names[VARIANT_COUNT];

struct dimensions {
    uint32_t width;
    uint32_t height;
};

/* The longest side becomes 150, 600 or 1200, rounded to nearest; never enlarged, never 0. */
struct dimensions variant_dimensions(enum variant variant, struct dimensions upright);

#define PREVIEW_SIDE 4096
struct dimensions preview_dimensions(struct dimensions upright); /* The same, for a preview. */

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

/* 0, which stands for unknown, is valid for both. */
bool exposure_number_is_valid(double number);
bool place_is_valid(struct place place);
bool place_is_known(struct place place);

/* A number for which 0 is a value. It has no bool, so that it can come from the sandbox. */
struct optional_int {
    int32_t is_set;
    int32_t value; /* 0 unless it is set */
};

enum playback { PLAYBACK_UNKNOWN, PLAYBACK_ORIGINAL, PLAYBACK_COPY, PLAYBACK_COUNT };
extern const char *const playback_names[PLAYBACK_COUNT];

/* The video that a file is or holds. It is zeroed for a still picture. */
struct clip {
    int64_t playback; /* an enum playback: what browsers are given */
    int64_t offset;   /* both are 0 unless it lies inside a motion photo */
    int64_t size_bytes;
};

enum { NAME_BYTES = 128, TITLE_BYTES = 1024, CAPTION_BYTES = 2048 }; /* with the NUL */

/* The metadata that a file carries. The renderer fills it in, workers/render_check.c checks it, and
 * store/photos/version_row.h stores it. Each text is one line of valid UTF-8, but for the tags and
 * people, which are lists of model/names/labels.h. */
#define DESCRIPTION_MEMBERS(VALUE, TEXT) \
    VALUE(struct exposure, exposure) \
    VALUE(struct place, place) \
    VALUE(struct optional_int, rating) \
    VALUE(struct clip, clip) \
    VALUE(int64_t, is_screenshot) \
    VALUE(int64_t, orientation) /* EXIF's 1 to 8; 0 if it is unknown */ \
    TEXT(camera, NAME_BYTES) \
    TEXT(lens, NAME_BYTES) \
    TEXT(title, TITLE_BYTES) \
    TEXT(caption, CAPTION_BYTES) \
    TEXT(tags, LABELS_BYTES) \
    TEXT(people, LABELS_BYTES)

#define AS_VALUE(type, name) type name;
#define AS_ARRAY(name, bytes) char name[bytes];
#define AS_POINTER(name, bytes) const char *name;

/* As it is sent from the sandbox, byte for byte. So a VALUE may hold only numbers: no pointer or
 * bool. An unknown text is empty. */
struct description {
    DESCRIPTION_MEMBERS(AS_VALUE, AS_ARRAY)
};

/* As a version holds it. Lists hold thousands of versions, so its texts are pointers. An unknown
 * text is NULL. */
struct stored_description {
    DESCRIPTION_MEMBERS(AS_VALUE, AS_POINTER)
};

enum kind {
    KIND_UNKNOWN,
    KIND_PHOTO,
    KIND_GRAPHIC,
    KIND_ANIMATION,
    KIND_VIDEO,
    KIND_PANORAMA,
    KIND_DOCUMENT,
    KIND_COUNT
};
extern const char *const kind_names[KIND_COUNT]; /* NULL for KIND_UNKNOWN */

/* What a quick look at the largest thumbnail has found: see render/text/text_lines.h. */
enum text_hint {
    HINT_UNKNOWN,
    HINT_NO_TEXT,
    HINT_TEXT,
    HINT_SIDEWAYS_TEXT,
    HINT_MUCH_TEXT,
    HINT_COUNT
};
extern const char *const text_hint_names[HINT_COUNT]; /* NULL for HINT_UNKNOWN */

#define PLAYING_MAX_MS (365 * DAY_MS) /* a longer duration counts as unknown */

enum { THUMB_HASH_MIN_BYTES = 17, THUMB_HASH_MAX_BYTES = 25 };

struct thumb_hash {
    uint8_t size; /* 0 if there is none */
    uint8_t bytes[THUMB_HASH_MAX_BYTES];
};

enum { CONTENT_ID_BYTES = 48 }; /* with the NUL; Apple writes a UUID */

/* What the renderer found out about the file's format and its pixels. */
struct picture {
    char content_type[48];     /* by content; empty if the bytes were not recognised */
    struct dimensions upright; /* once the file's orientation has been applied */
    struct taken_time taken;
    struct taken_time lesser_time; /* from a tag that may hold an editor's time instead */
    enum kind kind;
    enum text_hint text_hint;
    int64_t frames;      /* 1 for a still picture; 0 for a video */
    int64_t duration_ms; /* 0 if it is unknown, or a still picture */
    struct thumb_hash thumb_hash;
    char content_id[CONTENT_ID_BYTES]; /* what the halves of a Live Photo share; else empty */
};

#define XMP_CONTENT_TYPE "application/rdf+xml" /* of an XMP sidecar */
#define PDF_CONTENT_TYPE "application/pdf"

bool content_id_is_valid(const char *text);
bool type_is_raw(const char *content_type); /* A camera's RAW file. */

/* Whether the type found in a file agrees with the one that its client declared, which may be NULL.
 * Clients guess the type from the file's name, so only the part before the slash must match. */
bool type_allows(const char *declared, const char *found);
