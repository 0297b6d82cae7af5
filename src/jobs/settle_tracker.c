#include "jobs/settle_tracker.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/err.h"

struct sighting {
    char look[32]; /* hashed, as a path can be long */
    int64_t first_ms;
};

static int compare(const void *a, const void *b) {
    return memcmp(a, b, offsetof(struct sighting, first_ms));
}

int64_t sightings_age_ms(struct sightings *sightings, const char *look) {
    struct sighting *seen = HEAP_NEW(struct sighting);
    memcpy(seen->look, sha256_of(look, strlen(look)).hex, sizeof seen->look);
    struct sighting **earlier = tfind(seen, &sightings->earlier, compare);
    int64_t now_ms = clock_monotonic_ms();
    seen->first_ms = earlier ? (*earlier)->first_ms : now_ms;

    struct sighting **kept = tsearch(seen, &sightings->current, compare);
    if (!kept) die("out of memory");
    if (*kept != seen) free(seen);
    return now_ms - (*kept)->first_ms;
}

void sightings_turn(struct sightings *sightings) {
    tdestroy(sightings->earlier, free);
    *sightings = (struct sightings){.earlier = sightings->current};
}

void sightings_release(struct sightings *sightings) {
    tdestroy(sightings->earlier, free);
    tdestroy(sightings->current, free);
    *sightings = (struct sightings){0};
}
