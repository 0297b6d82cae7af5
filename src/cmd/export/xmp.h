/* Writes a photo's fields as an XMP sidecar, in the properties that other photo programs read. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"

/* `photo` is an item of the export's list. The same fields always give the same bytes. */
void xmp_write(struct buffer *out, json_t *photo);
