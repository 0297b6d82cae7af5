/* The checks that the dispatcher makes on a request's query and JSON body before a step reads them.
 *
 * A parameter or field that the route's row does not list is refused. Ignoring a misspelled one
 * would carry out a request that nobody meant, such as a dry run for real. */
#pragma once

#include "api/core/request.h"

MUST_USE bool input_check_query(struct request *r, struct err *e);

/* Called with the announced size before the body is read, and again as the body grows. */
MUST_USE bool input_check_body_size(const struct request *r, int64_t size_bytes, struct err *e);

/* Parses r->text into r->body, and checks its fields. An empty body counts as an empty object. */
MUST_USE bool input_parse_json(struct request *r, struct err *e);

/* Refuses any field of the object that `fields` lacks. That has spaces between its names. */
MUST_USE bool input_check_fields(struct request *r, json_t *object, const char *fields,
                                 struct err *e);
