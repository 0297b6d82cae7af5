/* The JSON of model/annotations.h, in both directions. */
#pragma once

#include "api/core/request.h"
#include "model/annotations.h"
#include "model/places/gazetteer.h"

/* What happens to a text or a list that is too long. An import cuts it, since nobody is there to
 * shorten it. */
enum excess { EXCESS_REFUSE, EXCESS_CUT };

/* Reads those of title, caption, tags, people, rating, archived, place and rotation that `object`
 * has. A null unsets the field, and an absent one stays as it is. */
MUST_USE bool annotations_parse(struct request *r, const json_t *object, enum excess excess,
                                struct annotations *annotations, struct err *e);

/* Reads an array of texts as a list of model/names/labels.h. `name_of_one` is for its errors. */
MUST_USE bool labels_parse(struct request *r, const json_t *object, const char *name,
                           const char *name_of_one, const char **labels, struct err *e);
json_t *labels_json(const char *list);

json_t *named_place_json(struct place place, const struct named_place *named);

/* An object with title, caption, tags, people, rating and place, which the caller owns. */
json_t *annotations_json(const struct annotations *annotations);
