/* The JSON of model/annotations.h, in both directions. */
#pragma once

#include "api/core/request.h"
#include "model/annotations.h"

/* What happens to a text or a list that is too long. An import cuts it, since nobody is there to
 * shorten it. */
enum excess { EXCESS_REFUSE, EXCESS_CUT };

/* Reads those of title, caption, tags, people, rating, archived and place that `object` has. A null
 * unsets the field, and an absent one stays as it is. */
MUST_USE bool annotations_parse(struct request *r, const json_t *object, enum excess excess,
                                struct annotations *annotations, struct err *e);

/* An object with title, caption, tags, people, rating and place, which the caller owns. */
json_t *annotations_json(const struct annotations *annotations);
