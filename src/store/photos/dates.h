/* Keeps each photo's date in the timeline, which model/dates/photo_date.h chooses.
 *
 * A photo that has only an instant borrows the zone of the nearest photo in time that knows its
 * own. So a new photo, or a new time zone of the account, can change the dates of any number of
 * others. Those are noted as stale, and jobs/redate.c works them out again. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Sets the date and sort_ms of v->photo, whose current version is `v`. The caller saves them. */
MUST_USE bool dates_work_out(struct db *db, struct version *v, struct err *e);

/* Notes as stale each date of the account that depends on its time zone. */
MUST_USE bool dates_outdate_account(struct db *db, int64_t owner_key, struct err *e);

MUST_USE bool dates_any_stale(struct db *db, bool *any, struct err *e);

/* Takes one photo off the stale list. *photo_key is 0 if the list is empty. */
MUST_USE bool dates_take_stale(struct db *db, int64_t *photo_key, struct err *e);

/* Works out the date again, and saves it if it has changed. */
MUST_USE bool dates_refresh(struct db *db, struct version *v, bool *has_changed, struct err *e);
