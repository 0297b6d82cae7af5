/* A client for one folder of a bucket in an S3 store. Every call blocks, and only one thread may
 * use a client at a time. Keys are relative to the folder, and must need no percent-encoding.
 *
 * A request that fails for a transient cause is repeated for some seconds. The errors are:
 *
 *     ERR_NOT_FOUND   the store says that there is no such object
 *     ERR_GONE        it says that there is no such bucket
 *     ERR_DENIED      it refuses the keys
 *     ERR_QUOTA       it is full
 *     ERR_RECEIVER    anything else: it is down, or its answer makes no sense */
#pragma once

#include <stdatomic.h>

#include "base/stream.h"
#include "model/settings/settings.h"

struct s3;

MUST_USE bool s3_check_settings(const struct settings *settings, struct err *e);

/* The settings must have passed that check. Opening sends nothing. Once *is_cancelled is set, calls
 * fail within a second; it may be NULL. */
struct s3 *s3_open(const struct settings *settings, const atomic_bool *is_cancelled);
void s3_close(struct s3 *s3);

MUST_USE bool s3_create_bucket(struct s3 *s3, struct err *e);

/* A download that breaks off goes on where it was, so the sink gets each byte once. */
MUST_USE bool s3_get(struct s3 *s3, const char *key, struct sink sink, struct err *e);
MUST_USE bool s3_size(struct s3 *s3, const char *key, int64_t *size_bytes, struct err *e);
MUST_USE bool s3_delete(struct s3 *s3, const char *key, struct err *e); /* It may be gone. */

/* Visits every object whose key starts with `prefix`, until `visit` returns false. */
typedef bool s3_visitor(void *context, const char *key, int64_t size_bytes);
MUST_USE bool s3_list(struct s3 *s3, const char *prefix, s3_visitor *visit, void *context,
                      struct err *e);

/* Stores the source's bytes, in parts if they are many. The object appears only after the source
 * has been read to its end without an error. *is_confirmed tells whether the store answered with
 * the MD5 of what was sent; one that encrypts with keys of its own does not. */
MUST_USE bool s3_put(struct s3 *s3, const char *key, struct source source, bool *is_confirmed,
                     struct err *e);

/* Discards the parts of unfinished uploads, which no listing shows but the store charges for. */
MUST_USE bool s3_abort_uploads(struct s3 *s3, const char *prefix, struct err *e);
