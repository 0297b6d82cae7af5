/* What a client may say about a file that it is about to send, at whichever door. */
#pragma once

#include "api/core/request.h"

/* An upload of the caller's that is not stored yet. */
struct version new_upload(struct request *r, const char *source);

/* Each takes the text that the client gave, and leaves `v` as it is for NULL or "". */
MUST_USE bool take_filename(struct request *r, struct version *v, const char *text, struct err *e);
MUST_USE bool take_file_time(struct version *v, const char *text, struct err *e);
MUST_USE bool take_declared_type(struct request *r, struct version *v, const char *text,
                                 struct err *e);
MUST_USE bool take_sha256(struct request *r, const char **sha256, const char *text, struct err *e);

void refuse_past_max_upload(const struct request *r, struct err *e);

/* Whether v->size_bytes is within max_upload, the free space and the quota. With `replaces`, which
 * may be NULL, `v` becomes a version of that photo. A repeated request has passed before. */
MUST_USE bool check_reservation(struct request *r, struct version *v, const char *replaces,
                                struct err *e);

MUST_USE bool check_open_uploads(struct request *r, struct err *e); /* Again, on the writer. */

/* One of the caller's uploads, by the route's id. Unless the client gave a correlation id, the
 * request takes on the upload's. */
MUST_USE bool find_upload(struct request *r, struct version *v, struct err *e);
void follow_upload(struct request *r, const struct version *v);

bool upload_has_expired(struct request *r, const struct version *v); /* Idle past upload_expiry. */

/* After a commit that rejected the bytes: notes the 422, but lets the rejection be committed. */
bool reply_checksum_mismatch(struct request *r, const struct version *v);

/* A body is stopped at the first byte past the quota, unless it may yet be a duplicate, which takes
 * no room and may be a repair. A guest must not learn that. The commit has the last word. */
MUST_USE bool limit_to_quota(struct request *r, const struct version *v, struct err *e);
