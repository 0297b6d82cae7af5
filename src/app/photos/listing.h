/* Which photos a list holds before its caller narrows it down. */
#pragma once

#include "store/photos/timeline.h"

#define ALL_STATUSES (STATUS_BIT(STATUS_COUNT) - 1)

/* Matches any date, and any status except those of uploads that never became a photo. */
struct photo_filter listing_default_filter(void);

/* The same, limited to an account's own photos, or to what a link shows to its visitor. */
struct photo_filter listing_filter_for(const struct viewer *viewer);
