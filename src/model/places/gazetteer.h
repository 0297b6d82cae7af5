/* The names of the world's towns, regions and countries, from GeoNames. The table is part of the
 * executable, so only the pages in use take memory. Any thread may call these functions, and the
 * texts that they give stay valid. docs/internals/places.md explains the method. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "model/picture.h"

/* A town, or else a region or a country. */
struct named_place {
    uint32_t id;         /* not 0, below 2^31, and the same in later editions of the table */
    const char *name;    /* the town's; NULL for a region or a country */
    const char *region;  /* may be NULL */
    const char *country; /* may be NULL only if nothing was found */
    struct place centre; /* of a region or a country, that of its largest town */
};

/* Names a position as closely as can be trusted: far from any town, by its region or country
 * alone. On the open sea it returns false, and zeroes `found`. */
bool gazetteer_at(struct place place, struct named_place *found);

bool gazetteer_find_id(uint32_t id, struct named_place *found);

/* Appends every name of that place, of its region and of its country, in all languages. They are
 * in lower case and without accents, with a line break after each. */
void gazetteer_add_names(struct buffer *names, uint32_t id);

/* Finds up to `most` towns by the start of any of their names, the likeliest first. The name may be
 * followed by a region or a country, as in "Paris, Texas". Returns how many it found. */
size_t gazetteer_search(const char *typed, struct named_place *found, size_t most);

/* Finds up to `most` towns between two corners, the largest first. The area crosses the date line
 * if its western edge has the greater longitude. */
size_t gazetteer_list(struct place south_west, struct place north_east, struct named_place *found,
                      size_t most);

/* The time zone of the nearest town, in the same country if there is one. NULL for an unknown
 * place, or one more than 550 km from any town. */
const char *gazetteer_time_zone(struct place place);

/* Gives the pages of the table that have been read back to the kernel. */
void gazetteer_release_memory(void);
