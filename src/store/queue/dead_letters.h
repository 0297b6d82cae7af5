/* Jobs that gave up. A job has at most one open letter; closed ones stay with it as a record. */
#pragma once

#include "model/failure.h"
#include "store/queue/inbox.h"

MUST_USE bool dead_letters_insert(struct db *db, const char *id, const struct inbox_row *row,
                                  const struct failure *failure, struct err *e);

/* `state` is replayed, discarded or obsolete. It does nothing if the job has no open letter. */
MUST_USE bool dead_letters_close(struct db *db, int64_t inbox_key, const char *state,
                                 struct err *e);

/* ERR_NOT_FOUND for an unknown id; ERR_CONFLICT if the letter is closed. */
MUST_USE bool dead_letters_find_open(struct db *db, const char *id, int64_t *inbox_key,
                                     struct err *e);

/* The id of the job's open letter. It sets *id to NULL if there is none. */
MUST_USE bool dead_letters_find_of_job(struct db *db, int64_t inbox_key, const char **id,
                                       struct err *e);

/* The job of a letter that has been replayed, as it stands now. */
struct replayed_job {
    int64_t inbox_key;
    bool is_done, is_dead;
};
MUST_USE bool dead_letters_find_replayed(struct db *db, const char *id, struct replayed_job *job,
                                         struct err *e);

MUST_USE bool dead_letters_to_json(struct db *db, const char *id, json_t **json, struct err *e);

/* The open ones, oldest first; FAILURE_NONE stands for every class. */
MUST_USE bool dead_letters_list(struct db *db, enum failure_class class, struct page *page,
                                struct err *e);
MUST_USE bool dead_letters_count(struct db *db, int64_t counts[FAILURE_CLASS_COUNT], struct err *e);
