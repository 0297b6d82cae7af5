#include "app/accounts/time_zones.h"

#include "base/text.h"
#include "model/dates/time_zone.h"
#include "store/accounts/users.h"
#include "store/photos/dates.h"
#include "store/queue/changes.h"

bool account_set_time_zone(struct db *db, struct user *user, const char *zone, struct err *e) {
    if (zone && !time_zone_exists(zone)) {
        return fail(e, ERR_INVALID,
                    "This server knows no time zone \"%s\". Give a name like Europe/Berlin.",
                    text_repair(db_arena(db), zone, 64));
    }
    if (!users_find(db, user->key, user, e)) return false;
    if (zone == user->time_zone || text_equal(zone, user->time_zone)) return true;
    user->time_zone = zone;
    return users_save(db, user, e) && dates_outdate_account(db, user->key, e) &&
           changes_note_account(db, user->key, e);
}
