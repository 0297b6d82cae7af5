/* The JSON body of a request. */
#pragma once

#include "api/core/request.h"

#define JSON_BODY_MAX_BYTES (256 * KIB)

/* Before the body is read, and again as it grows. */
MUST_USE bool json_body_check_size(const struct request *r, int64_t size_bytes, struct err *e);

/* Sets r->body. No body at all counts as an empty object. */
MUST_USE bool json_body_parse(struct request *r, const char *bytes, size_t size, struct err *e);
