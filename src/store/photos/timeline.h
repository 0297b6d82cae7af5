/* Lists photos by their time, and counts them by month. */
#pragma once

#include "model/search/date_words.h"
#include "model/version.h"
#include "store/db/db.h"

/* A position in that order. */
struct place_in_time {
    int64_t sort_ms;
    int64_t key;
};

/* Whether a list has the photos of some sort. */
enum choice { CHOICE_ANY, CHOICE_NONE, CHOICE_ONLY };

/* In degrees. It crosses the date line if `west` is greater than `east`. */
struct area {
    double west;
    double south;
    double east;
    double north;
};

/* Which photos to list. The first nine fields say whose, and app/sharing/access.h sets them for a
 * viewer. The others narrow the list further. */
struct photo_filter {
    int64_t viewer_key;    /* an account, whose own photos are listed if the next four are 0 */
    int64_t album_key;     /* what this album shows, and the account's own photos in it */
    int64_t guest_key;     /* what this guest has sent */
    int64_t photo_key;     /* this photo alone */
    int64_t selection_key; /* the loose photos of this link */

    /* The owners whose libraries are listed along with the account's own, or in its place. */
    const int64_t *partner_keys;
    size_t partner_count;
    bool is_of_partners_only;
    bool is_of_own_only; /* also leaves out its favourites in other people's albums */

    const char *ids;   /* a JSON array of ids of the account's photos, in the trash or not */
    unsigned statuses; /* STATUS_BITs */
    unsigned kinds;    /* a bit for each enum kind; 0 for all */
    bool in_trash;
    bool only_favourites;
    enum choice archived; /* CHOICE_ANY leaves them out of the timeline; see filter_is_a_search */
    bool finds_archived;  /* even if no other member makes it a search */
    enum choice screenshots;
    enum choice documents;
    enum choice undated;
    const char *tag;
    const char *person;
    struct optional_int least_rating;
    const char *search; /* as it was typed */
    int64_t town_id;
    const struct area *area;
    struct date_pattern on_this_day; /* a month and a day, or zeroed */
    const char *sha256;
    int64_t changed_since_ms; /* or 0 */
    int64_t from_ms;
    int64_t before_ms;

    bool is_oldest_first;
    const struct place_in_time *cursor; /* the list starts after it; may be NULL */
};

static inline bool filter_is_of_libraries(const struct photo_filter *f) {
    return !f->album_key && !f->guest_key && !f->photo_key && !f->selection_key;
}

/* Whether the filter looks for particular photos, and so finds archived ones too. */
static inline bool filter_is_a_search(const struct photo_filter *f) {
    return f->finds_archived || f->search || f->only_favourites || f->tag || f->person ||
           f->least_rating.is_set || f->town_id || f->sha256 || f->changed_since_ms;
}

/* Puts the keys of up to `most` photos into `keys`, after skipping the first `skipped`. */
MUST_USE bool timeline_list(struct db *db, const struct photo_filter *filter, int64_t skipped,
                            int64_t *keys, size_t most, size_t *count, struct err *e);

/* Gives an array of {month, count} in the filter's order, which the caller owns. */
MUST_USE bool timeline_months(struct db *db, const struct photo_filter *filter, json_t **months,
                              struct err *e);

/* Counts the tiles of the account's timeline, with or without a thumbnail, as the page does. */
MUST_USE bool timeline_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e);
