#include "store/photos/dates.h"

#include "model/dates/time_zone.h"
#include "store/photos/version_row.h"

/* A traveller is rarely in another zone within that time of taking a photo. */
#define NEIGHBOUR_MAX_MS DAY_MS

/* A guest's photos borrow only from each other. Otherwise a guest could learn from the answer where
 * the owner was at any time. */
#define OF_SAME_SENDER \
    " FROM photos INDEXED BY photos_by_instant WHERE owner_key = ?1 AND guest_key IS ?2"
#define BORROWERS_BETWEEN \
    OF_SAME_SENDER " AND zone_source = 'neighbour' AND instant_ms BETWEEN ?3 AND ?4"
#define SENDER(photo) INT((photo)->owner_key), INT_IF((photo)->guest.key, (photo)->guest.key)

struct neighbour {
    int64_t gap_ms; /* above NEIGHBOUR_MAX_MS if there is none */
    int64_t zone_minutes;
};

static bool read_neighbour(struct query q, struct neighbour *found, struct err *e) {
    *found = (struct neighbour){.gap_ms = 2 * NEIGHBOUR_MAX_MS};
    if (query_next(&q)) {
        int64_t gap_ms = col_int(&q);
        if (gap_ms < found->gap_ms) *found = (struct neighbour){gap_ms, col_int(&q)};
    }
    return query_close(&q, e);
}

static bool find_neighbours(struct db *db, const struct photo *photo, struct neighbour *before,
                            struct neighbour *after, struct err *e) {
    return read_neighbour(QUERY(db,
                                "SELECT ?3 - instant_ms, zone_minutes" OF_SAME_SENDER
                                " AND zone_source = 'own' AND instant_ms <= ?3 AND key != ?4"
                                " ORDER BY instant_ms DESC",
                                SENDER(photo), INT(photo->date.instant_ms), INT(photo->key)),
                          before, e) &&
           read_neighbour(QUERY(db,
                                "SELECT instant_ms - ?3, zone_minutes" OF_SAME_SENDER
                                " AND zone_source = 'own' AND instant_ms >= ?3 AND key != ?4"
                                " ORDER BY instant_ms",
                                SENDER(photo), INT(photo->date.instant_ms), INT(photo->key)),
                          after, e);
}

/* A borrowed zone is kept if the photo that lent it has been deleted since. */
static bool borrow_zone(struct db *db, struct photo *photo, const struct photo_date *was,
                        struct err *e) {
    struct photo_date *date = &photo->date;
    struct neighbour before;
    struct neighbour after;
    if (!find_neighbours(db, photo, &before, &after, e)) return false;
    struct neighbour nearest = before.gap_ms <= after.gap_ms ? before : after;
    if (nearest.gap_ms <= NEIGHBOUR_MAX_MS) {
        photo_date_set_zone(date, ZONE_NEIGHBOUR, nearest.zone_minutes);
        return true;
    }
    if (was->zone_source == ZONE_NEIGHBOUR && was->instant_ms == date->instant_ms) {
        photo_date_set_zone(date, ZONE_NEIGHBOUR, was->zone_minutes);
        return true;
    }

    struct query q = QUERY(db, "SELECT time_zone FROM users WHERE key = ?", INT(photo->owner_key));
    const char *zone = query_next(&q) ? col_text(&q) : NULL;
    int64_t minutes = 0;
    if (zone && time_zone_offset(zone, date->instant_ms, &minutes))
        photo_date_set_zone(date, ZONE_ACCOUNT, minutes);
    return query_close(&q, e);
}

/* Notes as stale the borrowers to which this photo is now the nearest, unless they have its zone
 * already. */
static bool lend_zone(struct db *db, const struct photo *photo, struct err *e) {
    const struct photo_date *date = &photo->date;
    struct neighbour before;
    struct neighbour after;
    return find_neighbours(db, photo, &before, &after, e) &&
           RUN(db, e,
               "INSERT OR IGNORE INTO stale_dates SELECT key" OF_SAME_SENDER
               " AND zone_source IN ('neighbour', 'account') AND instant_ms BETWEEN ?3 AND ?4"
               " AND (zone_minutes != ?5 OR zone_source = 'account')",
               SENDER(photo), INT(date->instant_ms - before.gap_ms / 2),
               INT(date->instant_ms + after.gap_ms / 2), INT(date->zone_minutes));
}

/* The photo no longer says that its owner was in the zone of `was` at that time, as after an edit
 * is undone. The borrowers to which it was the nearest forget that zone, and look for one again. */
static bool take_back_zone(struct db *db, struct photo lender, const struct photo_date *was,
                           struct err *e) {
    struct neighbour before;
    struct neighbour after;
    lender.date = *was;
    if (!find_neighbours(db, &lender, &before, &after, e)) return false;
    int64_t from_ms = was->instant_ms - before.gap_ms / 2;
    int64_t to_ms = was->instant_ms + after.gap_ms / 2;
    return RUN(db, e, "INSERT OR IGNORE INTO stale_dates SELECT key" BORROWERS_BETWEEN,
               SENDER(&lender), INT(from_ms), INT(to_ms)) &&
           RUN(db, e,
               "UPDATE photos SET zone_source = 'account'"
               " WHERE key IN (SELECT key" BORROWERS_BETWEEN ")",
               SENDER(&lender), INT(from_ms), INT(to_ms));
}

static bool has_same_zone(const struct photo_date *one, const struct photo_date *other) {
    return one->zone_source == other->zone_source && one->instant_ms == other->instant_ms &&
           one->zone_minutes == other->zone_minutes;
}

bool dates_work_out(struct db *db, struct version *v, struct err *e) {
    struct photo *photo = &v->photo;
    struct photo_date was = photo->date;
    photo->date = photo_date_choose(v);
    if (photo_date_is_borrower(&photo->date) && !borrow_zone(db, photo, &was, e)) return false;
    photo->sort_ms = date_wall_ms(&photo->date.time);
    if (has_same_zone(&was, &photo->date)) return true;
    if (was.zone_source == ZONE_OWN && !take_back_zone(db, *photo, &was, e)) return false;
    return photo->date.zone_source != ZONE_OWN || lend_zone(db, photo, e);
}

bool dates_outdate_account(struct db *db, int64_t owner_key, struct err *e) {
    return RUN(db, e,
               "INSERT OR IGNORE INTO stale_dates SELECT key FROM photos"
               " INDEXED BY photos_by_instant WHERE owner_key = ? AND zone_source = 'account'",
               INT(owner_key));
}

bool dates_any_stale(struct db *db, bool *any, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM stale_dates WHERE photo_key > 0"), any, e);
}

/* The newest photos come first, so that an upload does not wait for a whole library. */
bool dates_take_stale(struct db *db, int64_t *photo_key, struct err *e) {
    return query_int(QUERY(db, "DELETE FROM stale_dates"
                               " WHERE photo_key = (SELECT max(photo_key) FROM stale_dates)"
                               " RETURNING photo_key"),
                     photo_key, e);
}

bool dates_refresh(struct db *db, struct version *v, bool *has_changed, struct err *e) {
    struct photo *photo = &v->photo;
    struct photo_date was = photo->date;
    if (!dates_work_out(db, v, e)) return false;
    *has_changed = was.source != photo->date.source || !date_equal(&was.time, &photo->date.time);
    if (*has_changed) photo->updated_ms = db_now_ms(db);
    if (!*has_changed && has_same_zone(&was, &photo->date)) return true;
    return RUN(db, e,
               "UPDATE photos SET updated_ms = ?" DATE_COLUMNS(AS_ASSIGNMENT) " WHERE key = ?",
               INT(photo->updated_ms), DATE_COLUMNS(AS_ARGUMENT) INT(photo->key));
}
