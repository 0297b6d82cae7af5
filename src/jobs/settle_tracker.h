/* Since when each new file of a watched folder has looked the same. It goes by our own clock, since
 * a file's times may come from another machine's. A zeroed struct is empty. */
#pragma once

#include <stdint.h>

struct sightings {
    void *earlier; /* two trees of tsearch: of the last sweep, and of this one */
    void *current;
};

/* How long ago this text was first seen, in an unbroken run of sweeps. */
int64_t sightings_age_ms(struct sightings *sightings, const char *look);

void sightings_turn(struct sightings *sightings); /* After a sweep: forgets what it did not see. */
void sightings_release(struct sightings *sightings);
