/* Parses the headers of one part of a multipart form, allowing for what real clients send. */
#pragma once

#include "http/multipart.h"
#include "http/span.h"

/* The value of `name` in a header such as `form-data; name="value"`, or NULL. */
char *part_parameter(struct arena *a, const char *header, const char *name);

/* `head` is every header line of the part, each with its CRLF. */
MUST_USE bool part_head_parse(struct arena *a, struct span head, struct multipart_part *part,
                              struct err *e);
