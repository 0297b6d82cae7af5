#include "app/photos/filters.h"

#include "app/sharing/access.h"

#define NEVER_A_PHOTO \
    (STATUS_BIT(STATUS_EXPIRED) | STATUS_BIT(STATUS_CANCELLED) | STATUS_BIT(STATUS_DUPLICATE))
#define ACCEPTED \
    (STATUS_BIT(STATUS_SCANNING) | STATUS_BIT(STATUS_SCANNED) | STATUS_BIT(STATUS_READY) | \
     STATUS_BIT(STATUS_FAILED))

struct photo_filter photo_filter_default(void) {
    return (struct photo_filter){
        .statuses = ALL_STATUSES & ~NEVER_A_PHOTO, .from_ms = INT64_MIN, .before_ms = INT64_MAX};
}

struct photo_filter photo_filter_for(const struct viewer *viewer) {
    struct photo_filter filter = photo_filter_default();
    access_limit_list(viewer, 0, &filter);
    if (viewer->link && !viewer->link->allows_view) filter.statuses = ACCEPTED;
    return filter;
}
