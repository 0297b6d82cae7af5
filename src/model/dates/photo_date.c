#include "model/dates/photo_date.h"

#include <stdlib.h>

#include "model/dates/name_date.h"
#include "model/dates/time_zone.h"
#include "model/places/gazetteer.h"
#include "model/version.h"

#define AHEAD_MAX_MS (366 * DAY_MS)
#define YEAR_2027_BEGINS_MS 1798761600000LL
#define YEAR_1980_BEGINS_MS 315532800000LL

#define ZONE_STEP_MS (15 * MINUTE_MS)
#define ZONE_MAX_MS (14 * HOUR_MS)
#define ROUNDING_MS (2 * SECOND_MS)

const char *const date_source_names[DATE_UPLOADED + 1] = {"edit",     "sidecar",  "capture", "name",
                                                          "metadata", "modified", "uploaded"};
const char *const zone_source_names[ZONE_ACCOUNT + 1] = {NULL, "own", "neighbour", "account"};

bool date_is_in_range(const struct taken_time *time) {
    return time->known && time->wall_s >= date_of_day(DATE_FIRST_YEAR, 0, 0).wall_s &&
           time->wall_s < date_of_day(DATE_LAST_YEAR + 1, 0, 0).wall_s;
}

/* A server without a battery may start in 1970, so the time of upload has a floor. */
bool date_is_plausible(const struct version *v, const struct taken_time *time) {
    int64_t uploaded_ms = LARGER(v->created_ms, YEAR_2027_BEGINS_MS);
    return date_is_in_range(time) && date_wall_ms(time) <= uploaded_ms + AHEAD_MAX_MS;
}

/* Zip archives and FAT cards give the start of 1980, in some zone, to a file without a time. */
static struct taken_time modified_time(const struct version *v) {
    if (v->file_time_ms == TIME_UNKNOWN) return (struct taken_time){0};
    bool is_unset = llabs(v->file_time_ms - YEAR_1980_BEGINS_MS) <= ZONE_MAX_MS;
    return is_unset ? (struct taken_time){0} : date_of_instant(v->file_time_ms);
}

/* Whether a wall clock shows the instant in some zone, which *zone_minutes then gives. */
static bool shows_instant(const struct taken_time *wall, const struct taken_time *instant,
                          int64_t *zone_minutes) {
    if (!wall->known || wall->is_utc || wall->precision != PRECISION_SECOND) return false;
    int64_t gap_ms = date_wall_ms(wall) - date_instant_ms(instant);
    int64_t steps = (gap_ms + (gap_ms < 0 ? -ZONE_STEP_MS : ZONE_STEP_MS) / 2) / ZONE_STEP_MS;
    int64_t zone_ms = wall->has_offset ? wall->offset_minutes * MINUTE_MS : steps * ZONE_STEP_MS;
    *zone_minutes = zone_ms / MINUTE_MS;
    return llabs(zone_ms) <= ZONE_MAX_MS && llabs(gap_ms - zone_ms) <= ROUNDING_MS;
}

void photo_date_set_zone(struct photo_date *date, enum zone_source source, int64_t zone_minutes) {
    date->zone_source = source;
    date->zone_minutes = zone_minutes;
    date->time = date_of_instant(date->instant_ms + zone_minutes * MINUTE_MS);
    date->time.is_utc = false;
    date->time.offset_minutes = (int16_t)zone_minutes;
}

/* Notes the zone of a wall clock, and leaves the time that is shown as it is. */
static void note_own_zone(struct photo_date *date, int64_t zone_minutes) {
    date->zone_source = ZONE_OWN;
    date->zone_minutes = zone_minutes;
    date->instant_ms = date_wall_ms(&date->time) - zone_minutes * MINUTE_MS;
}

static bool zone_of_place(const struct version *v, int64_t instant_ms, int64_t *zone_minutes) {
    const char *zone = gazetteer_time_zone(version_place(v));
    return zone && time_zone_offset(zone, instant_ms, zone_minutes);
}

static void find_zone_of_wall_clock(const struct version *v, struct photo_date *date) {
    int64_t wall_ms = date_wall_ms(&date->time);
    int64_t minutes = 0;
    if (date->time.has_offset) {
        note_own_zone(date, date->time.offset_minutes);
    } else if (date->time.precision == PRECISION_SECOND && zone_of_place(v, wall_ms, &minutes) &&
               zone_of_place(v, wall_ms - minutes * MINUTE_MS, &minutes)) {
        note_own_zone(date, minutes); /* the second look-up is right near a change of the clocks */
    }
}

/* A phone names a video when it starts, and writes the header's time when it starts or ends. */
static bool name_shows_instant(const struct version *v, const struct taken_time *named,
                               const struct taken_time *instant, int64_t *zone_minutes) {
    struct taken_time start = date_of_instant(date_instant_ms(instant) - v->picture.duration_ms);
    return shows_instant(named, instant, zone_minutes) ||
           shows_instant(named, &start, zone_minutes);
}

/* Another time of the file may give the zone: a camera's offset, or a name such as
 * VID_20240131_183100.mp4. The time of upload has nothing to do with the file or its place. */
static void find_zone_of_instant(const struct version *v, const struct taken_time *named,
                                 struct photo_date *date) {
    const struct taken_time *captured = &v->picture.taken;
    int64_t minutes = 0;
    date->instant_ms = date_instant_ms(&date->time);
    date->zone_source = ZONE_ACCOUNT;
    if (date->source == DATE_UPLOADED) return;
    if (captured->has_offset && !captured->is_utc) {
        photo_date_set_zone(date, ZONE_OWN, captured->offset_minutes);
    } else if (zone_of_place(v, date->instant_ms, &minutes) ||
               name_shows_instant(v, named, &date->time, &minutes)) {
        photo_date_set_zone(date, ZONE_OWN, minutes);
    }
}

/* Most sidecars repeat the camera's time, and lose something of it. An instant, as in a Takeout,
 * lacks the wall clock, iCloud's also lacks the seconds, and editors drop the fraction that orders
 * a burst. */
static void merge_sidecar(const struct taken_time *captured, struct photo_date *date) {
    int64_t minutes = 0;
    struct taken_time minute = *captured;
    minute.wall_s -= (minute.wall_s % 60 + 60) % 60;
    minute.millisecond = 0;
    bool lacks_seconds = date->time.wall_s % 60 == 0;
    if (date->time.is_utc && (shows_instant(captured, &date->time, &minutes) ||
                              (lacks_seconds && shows_instant(&minute, &date->time, &minutes)))) {
        *date = (struct photo_date){.time = *captured, .source = DATE_CAPTURE};
        note_own_zone(date, minutes);
    } else if (date->time.is_utc && date_equal(&minute, &date->time)) {
        *date = (struct photo_date){.time = *captured, .source = DATE_CAPTURE};
    } else if (date->time.precision == PRECISION_SECOND && date->time.wall_s == captured->wall_s &&
               !date->time.millisecond) {
        date->time.millisecond = captured->millisecond;
    }
}

struct photo_date photo_date_choose(const struct version *v) {
    const struct taken_time times[] = {
        [DATE_EDIT] = v->photo.edited_time,
        [DATE_SIDECAR] = v->photo.sidecar_time,
        [DATE_CAPTURE] = v->picture.taken,
        [DATE_NAME] = name_date(v->filename),
        [DATE_METADATA] = v->picture.lesser_time,
        [DATE_MODIFIED] = modified_time(v),
        [DATE_UPLOADED] = date_of_instant(v->photo.created_ms),
    };
    enum date_source source = date_is_in_range(&times[DATE_EDIT]) ? DATE_EDIT : DATE_SIDECAR;
    while (source != DATE_EDIT && source < DATE_UPLOADED && !date_is_plausible(v, &times[source]))
        source++;

    struct photo_date date = {.time = times[source], .source = source};
    if (source == DATE_SIDECAR) merge_sidecar(&times[DATE_CAPTURE], &date);
    if (date.time.is_utc) {
        find_zone_of_instant(v, &times[DATE_NAME], &date);
    } else if (date.zone_source == ZONE_NONE) {
        find_zone_of_wall_clock(v, &date);
    }
    return date;
}

/* A file's modification time and the time of upload are given to the millisecond. */
struct time_text photo_date_format(const struct photo_date *date) {
    if (date->source < DATE_MODIFIED) return date_format_seconds(&date->time);
    return date->time.is_utc ? clock_rfc3339(date_wall_ms(&date->time)) : date_format(&date->time);
}
