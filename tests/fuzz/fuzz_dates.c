/* The dates of the API, the database and file names. Whatever is understood is a valid time, and is
 * the same time again after it has been written out. */
/* Runs on: sanitizers. */
#include "base/text.h"
#include "fuzz.h"
#include "model/dates/name_date.h"

static void check_time(const struct taken_time *time) {
    struct taken_time again;
    REQUIRE(date_is_valid(time));
    if (!time->known) return;
    REQUIRE(date_parse(date_format_seconds(time).text, &again));
    REQUIRE(again.wall_s == time->wall_s && again.offset_minutes == time->offset_minutes);
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    const char *text = arena_copy(&arena, bytes, size);
    struct taken_time time = name_date(text);
    check_time(&time);
    if (date_parse(text, &time)) check_time(&time);

    int64_t start_ms = 0;
    int64_t end_ms = 0;
    if (date_parse_period(text, &start_ms, &end_ms))
        REQUIRE(start_ms == date_wall_ms(&time) && end_ms - start_ms >= DAY_MS);
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("2024-02-29T23:59:59.999-03:30");
    SEED("0098-05-01 10:15Z");
    SEED("1993-07");
    SEED("PXL_20200314_070809123.jpg");
    SEED("Screenshot 2020-03-14 at 7.08.09\u202fPM.png");
    SEED("FB_IMG_1584169689000.jpg");
    SEED("Oma 05.06.1957, 10.11.12.jpg");
}

const struct target target = {add_seeds, check, .rounds = 20000};
