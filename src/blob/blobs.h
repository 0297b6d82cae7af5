/* The files of a library, known to callers only by their storage keys:
 *
 *     quarantine/UPLOAD        never served
 *     originals/ab/cd/SHA256   immutable; equal bytes are stored once
 *     thumbs/ab/cd/KEY.webp    can be rebuilt
 *
 * The calls are safe on any thread, and all but the keys block on the disk. Whatever a call has
 * created is durable when it returns. Errors never name a user's file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"
#include "model/version.h"

struct blobs;

/* Makes the folders. Uploads are refused where they would leave less than min_free_bytes. */
struct blobs *blobs_open(int folder_fd, int64_t min_free_bytes, struct err *e);
void blobs_close(struct blobs *blobs);

char *blob_key_of_upload(struct arena *a, const char *upload_id);
char *blob_key_of_original(struct arena *a, const char *sha256);
char *blob_key_of_thumbnail(struct arena *a, const struct version *v, enum variant variant,
                            int64_t revision);
bool blob_is_in_quarantine(const char *key);

/* Both fail with ERR_NOT_FOUND if the file is missing or has another size. */
MUST_USE bool blob_open(struct blobs *blobs, struct blob blob, int *fd, struct err *e);
MUST_USE bool blob_read(struct blobs *blobs, struct blob blob, void *bytes, struct err *e);

/* Reads all of it. A missing file is no error; it is not intact. */
MUST_USE bool blob_verify(struct blobs *blobs, struct blob blob, bool *is_intact, struct err *e);

/* Gives a scanned upload a second name, replacing a damaged file of that name. */
MUST_USE bool blob_promote(struct blobs *blobs, struct blob upload, const char *key, struct err *e);

/* Creates the file if it is absent, and replaces it atomically if it differs. */
MUST_USE bool blob_write(struct blobs *blobs, struct blob blob, const void *bytes, struct err *e);

MUST_USE bool blob_remove(struct blobs *blobs, const char *key,
                          struct err *e); /* If it is there. */
MUST_USE bool blob_move_to_lost_and_found(struct blobs *blobs, const char *key, struct err *e);

/* Visits the key of everything but folders under a prefix such as "quarantine", leaving out files
 * that are being written, and removing the unfinished ones that a crash left behind. */
typedef bool blob_visitor(void *context, const char *key, struct err *e);
MUST_USE bool blobs_walk(struct blobs *blobs, const char *prefix, blob_visitor *visit,
                         void *context, struct err *e);

/* ERR_FULL unless that many more bytes fit, beside those promised to uploads in flight. */
MUST_USE bool blobs_check_room(struct blobs *blobs, int64_t size_bytes, struct err *e);
int64_t blobs_free_bytes(struct blobs *blobs);

/* An upload on its way into quarantine, hashed as it goes. One thread at a time. */
struct stage;

/* `expected_bytes` is the room to hold for it, and may be 0. NULL on failure. */
struct stage *stage_open(struct blobs *blobs, const char *key, int64_t expected_bytes,
                         struct err *e);
MUST_USE bool stage_write(struct stage *stage, const void *bytes, size_t size, struct err *e);

/* Makes the file durable under its key, and describes it; the text lives as long as the stage. */
MUST_USE bool stage_finish(struct stage *stage, struct blob *blob, struct err *e);

/* Removes the file, unless the database has taken it over. */
void stage_close(struct stage *stage, bool is_on_record);
