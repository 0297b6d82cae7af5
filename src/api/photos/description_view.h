/* description_json is declared in views.h. */
#pragma once

#include "api/photos/views.h"
