/* Sorts likenesses into buckets, so that a photo is compared with a few others and not with all.
 *
 * Each bit of a bucket's number tells on which side of a fixed, random plane the likeness lies. A
 * copy lies close by, so it can differ only in the bits whose planes are nearest. The database
 * holds these numbers: if they change, raise the revision of the stage `likeness`. */
#pragma once

#include "model/look_alikes/likeness.h"

enum { BUCKET_UNSURE_BITS = 7, BUCKETS_NEARBY = 1 << BUCKET_UNSURE_BITS };

/* Gives the likeness's own bucket, and then the others in which a copy may be, likeliest first.
 * They are the same for a picture that lies on its side or is upside down. */
void buckets_near(const struct likeness *likeness, uint32_t buckets[BUCKETS_NEARBY]);
