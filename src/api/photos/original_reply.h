/* Answers with a version's stored file. Every route that serves an original as one answer goes
 * through here, so that each whole download is checked and each loss is marked. */
#pragma once

#include "api/core/request.h"

/* For a read step. `size_bytes` may be less than the file's, to send only its start. Fails with
 * ERR_NOT_FOUND if the file is missing or has another size. */
MUST_USE bool original_reply(struct request *r, const struct version *v, const char *content_type,
                             const char *etag, int64_t size_bytes, struct err *e);

/* Called by reply_send. If original_reply failed because the file is lost, this marks the loss on
 * the writer, sends `problem` afterwards, and returns true. Otherwise it returns false. */
bool original_reply_report_loss(struct request *r, const struct err *problem);
