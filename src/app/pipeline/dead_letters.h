/* Dead letters. A job that has failed for good becomes one, and waits for an admin to replay or
 * discard it. */
#pragma once

#include "model/version.h"
#include "store/queue/inbox.h"

/* Gives up on the job. If the photo was waiting for it to become ready, the photo becomes `failed`
 * and keeps its original. A RAW file or sidecar that cannot be rendered gets no dead letter, since
 * an admin could do nothing about it. */
MUST_USE bool dead_letter_add(struct db *db, struct inbox_row *row, const struct failure *failure,
                              struct err *e);

/* Both are audited, and fail with ERR_CONFLICT if the letter is closed. `reason` may be NULL. */
MUST_USE bool dead_letter_replay(struct db *db, const char *id, const char *reason, struct err *e);
MUST_USE bool dead_letter_discard(struct db *db, const char *id, const char *reason, struct err *e);

/* What has become of a replay. */
struct replay {
    enum replay_state {
        REPLAY_RUNNING, /* or queued */
        REPLAY_SUCCEEDED,
        REPLAY_RETRYING, /* it has failed again, and has retries left */
        REPLAY_FAILED,
    } state;
    const char *error; /* of the two that have failed */
    const char *lane;
};

/* Fails with ERR_NOT_FOUND unless that letter has been replayed. */
MUST_USE bool dead_letter_follow_replay(struct db *db, const char *id, struct replay *replay,
                                        struct err *e);

/* "Try again": resumes a failed version where it stopped, with fresh attempts. */
MUST_USE bool version_retry(struct db *db, struct version *v, struct err *e);
