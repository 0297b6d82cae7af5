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
#include "base/digest.h"
#include "base/err.h"
#include "model/version.h"

struct blobs;

/* Touches nothing. Uploads are refused where they would leave less than min_free_bytes. */
struct blobs *blobs_open(int folder_fd, int64_t min_free_bytes);
void blobs_close(struct blobs *blobs);

/* The areas are the folders above. Nothing is written unless originals/ and quarantine/ are the
 * very folders that were last trusted: a file that is written under an empty mount point is hidden
 * once the disk is back. An identity of 0 means that one is missing, and trusts none. */
MUST_USE bool blobs_make_areas(struct blobs *blobs, struct err *e);
uint64_t blobs_identify_areas(struct blobs *blobs);
void blobs_trust_areas(struct blobs *blobs, uint64_t identity);
MUST_USE bool blobs_check_areas(struct blobs *blobs, struct err *e); /* Else ERR_PAUSED. */

char *blob_key_of_upload(struct arena *a, const char *upload_id);
char *blob_key_of_original(struct arena *a, const char *sha256);
char *blob_key_of_thumbnail(struct arena *a, const struct version *v, enum variant variant,
                            int64_t revision);
bool blob_is_in_quarantine(const char *key);
bool blob_holds_upload(const char *key); /* It is well formed, and in quarantine/ or originals/. */

/* Both fail with ERR_NOT_FOUND if the file is missing or has another size. */
MUST_USE bool blob_open(struct blobs *blobs, struct blob blob, int *fd, struct err *e);
MUST_USE bool blob_read(struct blobs *blobs, struct blob blob, void *bytes, struct err *e);

/* Also hashes the very file that it has opened; ERR_NOT_FOUND if that holds other bytes. */
MUST_USE bool blob_open_verified(struct blobs *blobs, struct blob blob, int *fd, struct err *e);

/* In rising order of harm. */
enum blob_state { BLOB_INTACT, BLOB_UNREADABLE, BLOB_DAMAGED, BLOB_MISSING, BLOB_STATE_COUNT };
extern const char *const blob_state_names[BLOB_STATE_COUNT];

/* Checks the size, and the hash too if the file was modified after that wall time: 0 always
 * rehashes, and INT64_MAX never. */
enum blob_state blob_examine(struct blobs *blobs, struct blob blob, int64_t trusted_until_ms);

int64_t blob_size(struct blobs *blobs, const char *key); /* -1 if there is no such file. */

bool blob_folder_exists(struct blobs *blobs, const char *key);

/* Differs once the file or folder has been changed or replaced; 0 if there is none. */
uint64_t blob_fingerprint(struct blobs *blobs, const char *key);

/* Hashes a file of that key and size. blob_adopt also makes it durable: someone else wrote it. */
MUST_USE bool blob_hash(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e);
MUST_USE bool blob_adopt(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e);

/* Gives a scanned upload a second name, replacing a damaged file of that name. */
MUST_USE bool blob_promote(struct blobs *blobs, struct blob upload, const char *key, struct err *e);

/* Creates the file if it is absent, and replaces it atomically if it differs. */
MUST_USE bool blob_write(struct blobs *blobs, struct blob blob, const void *bytes, struct err *e);

/* A file that is not there counts as removed. */
MUST_USE bool blob_remove(struct blobs *blobs, const char *key, struct err *e);
MUST_USE bool blob_move_to_lost_and_found(struct blobs *blobs, const char *key, struct err *e);

/* While any process keeps such a descriptor open, no file should be removed. A pin is a lock, so it
 * dies with its holder and outlasts a restart of the server. */
MUST_USE bool blobs_pin(int folder_fd, int *pin_fd, struct err *e);
bool blobs_are_pinned(struct blobs *blobs);

/* A shard is the originals and thumbnails whose names start with one byte of a hash. The rest is
 * quarantine, and whatever lies beside the shards. */
#define BLOB_SHARDS 256
#define BLOB_SHARD_REST BLOB_SHARDS

/* Visits the key of everything but folders, leaving out files that are being written. */
typedef void blob_visitor(void *context, const char *key);
MUST_USE bool blobs_walk(struct blobs *blobs, int shard, blob_visitor *visit, void *context,
                         struct err *e);

/* Only a shard's originals, and only those in folders that can be listed. */
void blobs_walk_originals(struct blobs *blobs, int shard, blob_visitor *visit, void *context);

bool blob_is_draft(const char *key); /* A file that was never finished, so never acknowledged. */

/* ERR_FULL unless that many more bytes fit, beside those promised to uploads in flight. */
MUST_USE bool blobs_check_space(struct blobs *blobs, int64_t size_bytes, struct err *e);
int64_t blobs_free_bytes(struct blobs *blobs);

/* An upload on its way into quarantine. One thread at a time, and one stage to a key. */
struct spool;

/* Continues the file after `kept_bytes`, or with 0 starts a new one. `expected_bytes` is the room
 * to hold for what comes. NULL on failure; ERR_GONE if the kept bytes are not there. */
struct spool *spool_open(struct blobs *blobs, const char *key, int64_t kept_bytes,
                         int64_t expected_bytes, struct err *e);
MUST_USE bool spool_write(struct spool *spool, const void *bytes, size_t size, struct err *e);
/* Makes it durable, under its key. */
MUST_USE bool spool_finish(struct spool *spool, struct err *e);

/* Takes back what this stage wrote, unless the database has it on record. */
void spool_close(struct spool *spool, bool is_on_record);
