/* The texts that phones, cameras and editors attach to a video. The readers of the containers
 * collect them, and tags_apply turns them into metadata. */
#pragma once

#include "render/decoder.h"

enum tag {
    TAG_DATE,   /* when it was recorded */
    TAG_OFFSET, /* from UTC, where it was recorded */
    TAG_PLACE,  /* ISO 6709 */
    TAG_MAKE,
    TAG_MODEL,
    TAG_ANDROID, /* its version, if an Android phone wrote the file */
    TAG_CONTENT_ID,
    TAG_TITLE,
    TAG_CAPTION,
    TAG_COMMENT,
    TAG_KEYWORDS, /* with commas or semicolons between them */
    TAG_RATING,
    TAG_COUNT
};

/* Start with it zeroed. */
struct tags {
    char texts[TAG_COUNT][CAPTION_BYTES];

    /* The creation time in the container's header. The formats define it as UTC, but most cameras
     * write their clock's local time there. */
    struct taken_time created;
    bool is_from_camera; /* it has data that only a camera writes */
};

/* Keeps the text under its name in a container, such as "title". A name that is not known and an
 * empty text are ignored. */
void tags_set(struct tags *tags, const char *name, const char *text);

void tags_read_probe(struct tags *tags, const char *probe);

/* Sets the fields for which there is a tag. */
void tags_apply(const struct tags *tags, struct metadata *metadata);
