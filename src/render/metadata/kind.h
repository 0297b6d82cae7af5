/* What sort of picture a decoded file is. */
#pragma once

#include "render/decoder.h"

/* Of `picture`, only the type and the size need be known. */
enum kind kind_of(const struct decoding *d, const struct picture *picture);
