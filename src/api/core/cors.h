/* Lets the pages of the sites in `cors_origins` call the API. They must bring a token or a signed
 * URL: their cookies are ignored, and no answer allows credentials. */
#pragma once

#include "api/core/request.h"

/* Answers a browser's preflight request from a listed site. False for any other request. */
bool cors_answer_preflight(struct request *r);

/* Adds the headers that let a listed site read the answer. */
void cors_add_headers(struct request *r);
