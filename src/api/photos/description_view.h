/* What a render learned about a version, as the API shows it. */
#pragma once

#include <jansson.h>

#include "model/version.h"

json_t *description_json(const struct version *v); /* An object, with null for what is unknown. */
