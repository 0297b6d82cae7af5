/* Works out how to remove the location from a file. The result is a redaction (model/redaction.h):
 * ranges to zero and patches to apply, which the server does while it sends the original. The file
 * may be hostile, so call this only in a confined child. */
#pragma once

#include "model/redaction.h"

/* Reads `fd` by fstat and pread alone. The result has size 0 if it is not certain that the location
 * would be removed, or if memory runs out. The caller releases it. */
struct redaction redaction_of_file(int fd, const char *content_type);
void redaction_release(struct redaction *redaction);
