/* Reads the XML of a store's answers. These are pure functions. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/buffer.h"

/* Called at the end of each element, with the text since the last tag. */
typedef void xml_visitor(void *context, const char *name, const char *text);

/* False unless the document is whole and has that root element. `visit` may be NULL. */
bool xml_walk(const struct buffer *document, const char *root, xml_visitor *visit, void *context);

/* The text of the first element of that name, or NULL. */
const char *xml_find(struct arena *a, const struct buffer *document, const char *root,
                     const char *name);
