/* Turns an error into an HTTP status and a JSON body in the format of RFC 9457. */
#pragma once

#include "api/core/request.h"

/* Makes the problem the request's reply. */
void problem_note(struct request *r, const struct err *problem);

/* The `code` field of the answer, such as "not_found". NULL for ERR_NONE. */
const char *problem_code_name(enum err_code code);
