/* The files of a library, known to callers only by their storage keys:
 *
 *     quarantine/UPLOAD        never served
 *     originals/ab/cd/SHA256   immutable; equal bytes are stored once
 *     thumbs/ab/cd/KEY.webp    can be rebuilt
 *     cache/ab/KEY.webp        can be rebuilt, and is dropped when it has not been used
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

/* Opening does not touch the disk. An upload is refused if it would leave less than min_free_bytes
 * free. */
struct blobs *blobs_open(int folder_fd, int64_t min_free_bytes);
void blobs_close(struct blobs *blobs);

/* The areas are the top folders listed above. Their identity is a hash of the device and inode of
 * originals/ and quarantine/, or 0 if one is missing. Nothing is written unless the identity is the
 * one last given to blobs_trust_areas, because a file that is written under an empty mount point is
 * hidden once the disk is back. Trusting 0 stops all writing. */
MUST_USE bool blobs_make_areas(struct blobs *blobs, struct err *e);
uint64_t blobs_identify_areas(struct blobs *blobs);
void blobs_trust_areas(struct blobs *blobs, uint64_t identity);
MUST_USE bool blobs_check_areas(struct blobs *blobs, struct err *e); /* Else ERR_PAUSED. */

char *blob_key_of_upload(struct arena *a, const char *upload_id);
char *blob_key_of_original(struct arena *a, const char *sha256);
char *blob_key_of_derived(struct arena *a, const struct version *v, struct recipe recipe);
char *blob_key_of_cached(struct arena *a, const struct version *v, struct recipe recipe);
bool blob_is_cached(const char *key);
bool blob_is_in_quarantine(const char *key);
bool blob_holds_upload(const char *key); /* It is well formed, and in quarantine/ or originals/. */

/* Both fail with ERR_NOT_FOUND if the file is missing or has another size. */
MUST_USE bool blob_open(struct blobs *blobs, struct blob blob, int *fd, struct err *e);
MUST_USE bool blob_read(struct blobs *blobs, struct blob blob, void *bytes, struct err *e);

/* Hands the file to `take` piece by piece. It fails like blob_open, or as `take` does. */
typedef bool blob_taker(void *context, const void *bytes, size_t size, struct err *e);
MUST_USE bool blob_stream(struct blobs *blobs, struct blob blob, blob_taker *take, void *context,
                          struct err *e);

/* Like blob_open, but also hashes the open file. Fails with ERR_NOT_FOUND if it holds other
 * bytes. */
MUST_USE bool blob_open_verified(struct blobs *blobs, struct blob blob, int *fd, struct err *e);

/* The states of a stored file, from best to worst. */
enum blob_state { BLOB_INTACT, BLOB_UNREADABLE, BLOB_DAMAGED, BLOB_MISSING, BLOB_STATE_COUNT };
extern const char *const blob_state_names[BLOB_STATE_COUNT];

/* Checks the size, and the hash too if the file was modified after that wall time: 0 always
 * rehashes, and INT64_MAX never. */
enum blob_state blob_examine(struct blobs *blobs, struct blob blob, int64_t trusted_until_ms);

int64_t blob_size(struct blobs *blobs, const char *key); /* -1 if there is no such file. */

bool blob_folder_exists(struct blobs *blobs, const char *key);

/* Returns a number that changes when the file or folder is changed or replaced, or 0 if there is
 * none. */
uint64_t blob_fingerprint(struct blobs *blobs, const char *key);

/* Both hash the file of that key and size. blob_adopt also syncs it, for a file that another
 * program has written. */
MUST_USE bool blob_hash(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e);
MUST_USE bool blob_adopt(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e);

/* Hard-links a scanned upload from quarantine to `key`. An intact file there stays, and a damaged
 * one is replaced. */
MUST_USE bool blob_promote(struct blobs *blobs, struct blob upload, const char *key, struct err *e);

/* Creates the file if it is absent, and replaces it atomically if it differs. */
MUST_USE bool blob_write(struct blobs *blobs, struct blob blob, const void *bytes, struct err *e);

/* A file that is not there counts as removed. */
MUST_USE bool blob_remove(struct blobs *blobs, const char *key, struct err *e);
MUST_USE bool blob_move_to_lost_and_found(struct blobs *blobs, const char *key, struct err *e);
/* Until this has returned, a power cut can undo the removal or the move. */
MUST_USE bool blob_sync_removal(struct blobs *blobs, const char *key, struct err *e);

/* A backup pins the files: while any process keeps *pin_fd open, the garbage collector removes
 * none. A pin is a file lock, so it ends with the process that holds it, and it outlasts a restart
 * of the server. */
MUST_USE bool blobs_pin(int folder_fd, int *pin_fd, struct err *e);
bool blobs_are_pinned(struct blobs *blobs);

/* The files are walked in shards. Shard N has the files whose hash starts with
 * the byte N. BLOB_SHARD_REST has quarantine, and any file that lies outside the shards'
 * folders. */
#define BLOB_SHARDS 256
#define BLOB_SHARD_REST BLOB_SHARDS

/* Visits the key of everything but folders, leaving out files that are being written. */
typedef void blob_visitor(void *context, const char *key);
MUST_USE bool blobs_walk(struct blobs *blobs, int shard, blob_visitor *visit, void *context,
                         struct err *e);

/* Visits only the originals of a shard, and skips any folder that cannot be listed. */
void blobs_walk_originals(struct blobs *blobs, int shard, blob_visitor *visit, void *context);

/* Whether the key is the temporary name of an unfinished file, which was never acknowledged. */
bool blob_is_draft(const char *key);

/* Fails with ERR_FULL unless that many more bytes fit, beside those reserved for writes in
 * progress. */
MUST_USE bool blobs_check_space(struct blobs *blobs, int64_t size_bytes, struct err *e);
int64_t blobs_free_bytes(struct blobs *blobs);

/* A spool writes one request's part of an upload into quarantine. Only one thread may use it at a
 * time, and only one spool may be open for a key. */
struct spool;

/* Continues the file after `kept_bytes`, or starts a new one if that is 0. It checks that
 * `expected_bytes` more would fit, but does not reserve them. Returns NULL on failure, with
 * ERR_GONE if the kept bytes are not there. */
struct spool *spool_open(struct blobs *blobs, const char *key, int64_t kept_bytes,
                         int64_t expected_bytes, struct err *e);
MUST_USE bool spool_write(struct spool *spool, const void *bytes, size_t size, struct err *e);
/* Makes the bytes written so far durable, under the spool's key. */
MUST_USE bool spool_finish(struct spool *spool, struct err *e);

/* Undoes what this spool wrote, unless `is_on_record` says that the database has recorded it. */
void spool_close(struct spool *spool, bool is_on_record);
