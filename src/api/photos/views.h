/* The JSON that several resources share. The caller owns each result. */
#pragma once

#include "api/core/request.h"

json_t *time_json(int64_t wall_ms);                                      /* null for 0 */
const char *taken_text(struct arena *a, const struct taken_time *taken); /* NULL if unknown. */

/* As the caller may see it. */
json_t *photo_json(struct request *r, const struct photo_view *view);
json_t *thumbs_json(struct request *r, const struct version *v);
json_t *version_json(struct arena *a, const struct version *v);
json_t *warnings_json(struct request *r); /* Needs r->health. */

/* The `v` in a thumbnail's URL, which changes whenever its picture can. */
const char *thumbnail_tag(struct arena *a, const struct version *v, enum variant variant);
bool thumbnails_are_served(const struct version *v);

/* Replies with a photo that the caller may see, as it now stands in r->db. */
MUST_USE bool reply_photo(struct request *r, int status, const char *id, struct err *e);

/* By the route's id. */
MUST_USE bool find_own_photo(struct request *r, struct photo_view *view, struct err *e);
