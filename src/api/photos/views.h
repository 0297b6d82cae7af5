/* The JSON of photos and versions, and helpers that several routes share. The caller owns each
 * json_t that is returned. */
#pragma once

#include "api/core/request.h"

json_t *time_json(int64_t wall_ms);               /* null for 0 */
json_t *date_json(const struct photo_date *date); /* Its four fields. */

/* These two give only the fields and URLs that the request's viewer may see. */
json_t *photo_json(struct request *r, const struct photo_view *view);
json_t *thumbs_json(struct request *r, const struct version *v);

json_t *version_json(struct arena *a, const struct version *v); /* For the photo's owner. */
json_t *description_json(const struct version *v); /* The file's metadata; null where unknown. */
json_t *warnings_json(struct request *r);          /* Needs r->health. */

/* The value of ?v= in a thumbnail's URL. It changes whenever the thumbnail's picture can. */
const char *thumbnail_tag(struct arena *a, const struct version *v, enum variant variant);

/* Replies with a photo that the caller may see, as it now stands in r->db. */
MUST_USE bool reply_photo(struct request *r, int status, const char *id, struct err *e);

/* Finds the photo that the route's :id names, if it belongs to the caller. */
MUST_USE bool find_own_photo(struct request *r, struct photo_view *view, struct err *e);
