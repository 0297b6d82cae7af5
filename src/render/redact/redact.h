/* Works out the veil of a file: see model/redaction.h. The bytes are hostile, as for
 * render_picture. */
#pragma once

#include "model/redaction.h"

/* Reads `fd` by fstat and pread alone. The veil is empty if the file cannot be vouched for, or if
 * memory is short. */
struct redaction redaction_of_file(int fd, const char *content_type);
void redaction_release(struct redaction *redaction);
