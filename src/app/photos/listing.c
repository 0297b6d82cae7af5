#include "app/photos/listing.h"

#define NEVER_A_PHOTO \
    (STATUS_BIT(STATUS_EXPIRED) | STATUS_BIT(STATUS_CANCELLED) | STATUS_BIT(STATUS_DUPLICATE))
#define READY_OR_SOON \
    (STATUS_BIT(STATUS_SCANNING) | STATUS_BIT(STATUS_SCANNED) | STATUS_BIT(STATUS_READY))

struct photo_filter listing_default_filter(void) {
    return (struct photo_filter){.statuses = ALL_STATUSES & ~NEVER_A_PHOTO,
                                 .from_ms = INT64_MIN,
                                 .before.sort_ms = INT64_MAX};
}

struct photo_filter listing_filter_for(const struct viewer *viewer) {
    struct photo_filter filter = listing_default_filter();
    const struct share *link = viewer->link;
    if (!link) {
        filter.viewer_key = viewer->user_key;
        return filter;
    }
    filter.photo_key = link->photo_key;
    if (link->allows_view) {
        filter.album_key = link->album_key;
    } else { /* a link for uploads only shows each guest what they have sent */
        filter.guest_key = viewer->guest.key;
        filter.statuses = READY_OR_SOON;
    }
    return filter;
}
