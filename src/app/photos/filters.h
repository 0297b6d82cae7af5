/* Which photos a list holds before its caller narrows it down. */
#pragma once

#include "store/photos/timeline.h"

#define ALL_STATUSES (STATUS_BIT(STATUS_COUNT) - 1)

/* Matches any date, and any status except those of uploads that never became a photo. */
struct photo_filter photo_filter_default(void);

/* The same, limited to what the viewer may see. */
struct photo_filter photo_filter_for(const struct viewer *viewer);
