/* Tracks how long each new file of the watched folder has stayed unchanged. It goes by the server's
 * clock, since a file's times may come from another machine's. A zeroed struct is empty. */
#pragma once

#include <stdint.h>

struct settle_tracker {
    void *earlier; /* two tsearch trees: what the last scan saw, and what this one has seen */
    void *current;
};

/* How long ago this signature (a path and a fingerprint) was first seen, in an unbroken run of
 * scans. */
int64_t settle_tracker_age_ms(struct settle_tracker *tracker, const char *signature);

/* Call it after each scan. It forgets the files that the scan did not ask about. */
void settle_tracker_next_scan(struct settle_tracker *tracker);
void settle_tracker_release(struct settle_tracker *tracker);
