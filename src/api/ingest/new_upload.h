/* Helpers that all upload routes share, for what a client says about a file before it sends it. */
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

void refuse_past_max_upload(const struct request *r, struct err *e); /* Sets that error. */

/* upload_check_reservation, unless the request repeats one that has passed it. */
MUST_USE bool check_reservation(struct request *r, struct version *v, const char *replaces,
                                struct err *e);

/* Finds the caller's upload whose id is in the path, and calls follow_upload. */
MUST_USE bool find_upload(struct request *r, struct version *v, struct err *e);

/* Gives the request the upload's correlation id, unless the client has sent one. */
void follow_upload(struct request *r, const struct version *v);

/* After a commit that rejected the bytes. Notes a 422 but returns true, because a failed step would
 * undo the rejection. */
bool reply_checksum_mismatch(struct request *r, const struct version *v);

/* Applies quota_limit_body to the plan of r->upload_stream. */
MUST_USE bool limit_to_quota(struct request *r, const struct version *v, struct err *e);
