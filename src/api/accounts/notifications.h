/* The caller's notifications. */
#pragma once

#include "api/core/request.h"

MUST_USE bool count_unread(struct request *r, int64_t *unread, struct err *e);
