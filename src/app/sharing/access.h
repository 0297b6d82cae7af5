/* The rule for who may see a photo, and how much of it. A viewer sees the photos that their grants
 * cover (store/sharing/grants.h). Every route that shows a photo to anyone but its owner asks here.
 */
#pragma once

#include "model/version.h"
#include "store/photos/timeline.h"

MUST_USE bool access_check(struct db *db, const struct viewer *viewer, const struct version *v,
                           bool *may, struct err *e);

/* A photo that the viewer may not see fails in the same way as one that does not exist. */
MUST_USE bool access_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                          struct photo_view *view, struct err *e);
MUST_USE bool access_find_key(struct db *db, const struct viewer *viewer, int64_t photo_key,
                              struct photo_view *view, struct err *e);

/* Limits a list to photos that the viewer may see. A visitor gets what the link shows, or their own
 * uploads if it shows nothing. An account gets its own photos, or those of `album_key` if that is
 * not 0; the caller must have found that album with albums_find, which checks membership. */
void access_limit_list(const struct viewer *viewer, int64_t album_key, struct photo_filter *filter);

/* Widens an account's list by the libraries that it has chosen to have in its timeline, and a list
 * of favourites by all that it may see. With `owner_name`, the list is that one library instead. */
MUST_USE bool access_add_partners(struct db *db, const struct viewer *viewer,
                                  const char *owner_name, struct photo_filter *filter,
                                  struct err *e);

/* The functions below are for a photo that the viewer may see. */
bool access_is_owner(const struct viewer *viewer, const struct version *v);
bool access_is_sender(const struct viewer *viewer, const struct version *v); /* as a guest */
bool access_may_download(const struct viewer *viewer);

/* Whether the viewer may learn where the photo was taken. A link can allow that only for its
 * owner's photos, not for those that other members have added to the album. */
bool access_may_locate(const struct viewer *viewer, const struct version *v);
