/* A stored file that another program writes through a descriptor, such as a video's playback copy.
 * It has a temporary name until it is finished. Every call blocks on the disk. */
#pragma once

#include "blob/blobs.h"

struct blob_output;

/* Reserves max_bytes of the space above min_free until it is closed, or fails with ERR_FULL. The
 * caller must keep the program from writing more. Returns NULL on failure. */
struct blob_output *blob_output_open(struct blobs *blobs, const char *key, int64_t max_bytes,
                                     struct err *e);

int blob_output_fd(const struct blob_output *output);
int64_t blob_output_size(const struct blob_output *output);

/* Hashes the file, and makes it durable under its key. */
MUST_USE bool blob_output_finish(struct blob_output *output, struct hash *hash, struct err *e);

void blob_output_close(struct blob_output *output); /* Removes the file unless it is finished. */
