/* The date of a photo in the timeline: which of its times counts, and in which zone it is shown.
 * store/photos/dates.h keeps it up to date. */
#pragma once

#include "model/date.h"

struct version;

/* Strongest first. */
enum date_source {
    DATE_EDIT,
    DATE_SIDECAR,
    DATE_CAPTURE,
    DATE_NAME,
    DATE_METADATA,
    DATE_MODIFIED,
    DATE_UPLOADED,
};
extern const char *const date_source_names[DATE_UPLOADED + 1];

/* Where the offset of the photo's local time is known from. */
enum zone_source {
    ZONE_NONE,      /* a wall clock in an unknown zone, which needs none to be shown */
    ZONE_OWN,       /* from its file or its place; photos taken around it may borrow it */
    ZONE_NEIGHBOUR, /* borrowed */
    ZONE_ACCOUNT,   /* the owner's time zone, or UTC if there is none */
};
extern const char *const zone_source_names[ZONE_ACCOUNT + 1];

struct photo_date {
    struct taken_time time; /* as it is shown */
    enum date_source source;

    /* All 0 for ZONE_NONE. */
    enum zone_source zone_source;
    int64_t instant_ms;
    int64_t zone_minutes;
};

/* The years that an owner may set. The search index holds no times far outside them. */
#define DATE_FIRST_YEAR 1500
#define DATE_LAST_YEAR 2499
bool date_is_in_range(const struct taken_time *time);

/* Whether a time that a file or its sidecar gives can be true. One far ahead of the upload is a
 * fault of the camera's clock. */
bool date_is_plausible(const struct version *v, const struct taken_time *time);

/* Takes the strongest time that the version has. An instant whose zone neither the file nor its
 * place gives is left in UTC, with ZONE_ACCOUNT. It may read the files of the time zones. */
struct photo_date photo_date_choose(const struct version *v);

/* Shows an instant in another zone. */
void photo_date_set_zone(struct photo_date *date, enum zone_source source, int64_t zone_minutes);

static inline bool photo_date_is_borrower(const struct photo_date *date) {
    return date->zone_source >= ZONE_NEIGHBOUR;
}

/* The weaker sources say only roughly when the photo was taken, so they give no `takenAt`. */
static inline bool photo_date_is_taken(const struct photo_date *date) {
    return date->source <= DATE_CAPTURE;
}

/* The API's `sortAt`. */
struct time_text photo_date_format(const struct photo_date *date);
