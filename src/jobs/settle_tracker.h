/* Since when each new file of a watched folder has looked the same. It goes by our own clock, since
 * a file's times may come from another machine's. A zeroed struct is empty. */
#pragma once

#include <stdint.h>

struct settle_tracker {
    void *earlier; /* two trees of tsearch: of the last sweep, and of this one */
    void *current;
};

/* How long ago this text was first seen, in an unbroken run of sweeps. */
int64_t settle_tracker_age_ms(struct settle_tracker *settle_tracker, const char *look);

void settle_tracker_next_scan(
    struct settle_tracker *settle_tracker); /* After a sweep: forgets what it did not see. */
void settle_tracker_release(struct settle_tracker *settle_tracker);
