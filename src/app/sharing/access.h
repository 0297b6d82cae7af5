/* Who may see a photo, and how much of it. Every route that shows one to anybody but its owner
 * asks here. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* A photo that the viewer may not see fails in the same way as no photo. */
MUST_USE bool access_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                          struct photo_view *view, struct err *e);
MUST_USE bool access_check(struct db *db, const struct viewer *viewer, const struct version *v,
                           bool *may, struct err *e);

/* The rest is for a photo that the viewer may see. */
bool access_is_owner(const struct viewer *viewer, const struct version *v);
bool access_is_sender(const struct viewer *viewer, const struct version *v); /* as a guest */
bool access_may_download(const struct viewer *viewer);

/* A link's owner can give away the places of their own photos only. */
bool access_may_locate(const struct viewer *viewer, const struct version *v);
