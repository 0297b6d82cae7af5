/* Errors as RFC 9457 problems. */
#pragma once

#include "api/core/request.h"

/* Makes the problem the request's reply. */
void problem_note(struct request *r, const struct err *problem);
