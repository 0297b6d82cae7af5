/* Refuses query parameters and JSON fields that a route's row does not list. Ignoring a misspelled
 * one would carry out a request that nobody meant, such as a dry run for real. */
#pragma once

#include "api/core/request.h"

MUST_USE bool route_check_query(struct request *r, struct err *e);
MUST_USE bool route_check_fields(struct request *r, struct err *e);
