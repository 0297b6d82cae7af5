#include "jobs/settle_tracker.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/err.h"

struct tracked_file {
    char signature[32]; /* hashed, as a path can be long */
    int64_t first_ms;
};

static int compare(const void *a, const void *b) {
    return memcmp(a, b, offsetof(struct tracked_file, first_ms));
}

int64_t settle_tracker_age_ms(struct settle_tracker *tracker, const char *signature) {
    struct tracked_file *seen = HEAP_NEW(struct tracked_file);
    memcpy(seen->signature, sha256_of(signature, strlen(signature)).hex, sizeof seen->signature);
    struct tracked_file **earlier = tfind(seen, &tracker->earlier, compare);
    int64_t now_ms = clock_monotonic_ms();
    seen->first_ms = earlier ? (*earlier)->first_ms : now_ms;

    struct tracked_file **kept = tsearch(seen, &tracker->current, compare);
    if (!kept) die("out of memory");
    if (*kept != seen) free(seen);
    return now_ms - (*kept)->first_ms;
}

void settle_tracker_next_scan(struct settle_tracker *tracker) {
    tdestroy(tracker->earlier, free);
    *tracker = (struct settle_tracker){.earlier = tracker->current};
}

void settle_tracker_release(struct settle_tracker *tracker) {
    tdestroy(tracker->earlier, free);
    tdestroy(tracker->current, free);
    *tracker = (struct settle_tracker){0};
}
