/* A streaming reader of multipart/form-data, in constant memory. It takes up to 1,000 parts with
 * 16 KiB of headers each, a boundary of 200 bytes, and 64 KiB of preamble and epilogue. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/err.h"

/* Valid during on_part only. Text is as the client meant it, but not checked to be UTF-8. */
struct multipart_part {
    const char *name;         /* "" if it has none */
    const char *filename;     /* NULL unless the part is a file; never "" */
    const char *content_type; /* or NULL */
};

/* A callback that returns false ends the parse with its error. */
struct multipart_callbacks {
    bool (*on_part)(void *context, const struct multipart_part *part, struct err *e);
    bool (*on_data)(void *context, const char *bytes, size_t size, struct err *e);
    void *context;
};

struct multipart;

/* Takes the boundary from the request's Content-Type; NULL on failure. The arena owns the reader,
 * and no later call allocates from it. */
struct multipart *multipart_open(struct arena *a, const char *content_type,
                                 const struct multipart_callbacks *callbacks, struct err *e);

MUST_USE bool multipart_feed(struct multipart *m, const char *bytes, size_t size, struct err *e);
MUST_USE bool multipart_finish(struct multipart *m, struct err *e); /* Fails if it was cut short. */
