/* When a stage runs on a version: once for each new upload, and again in a backfill whenever the
 * stage's revision has risen above the one in the version's last result. */
#pragma once

#include "jobs/job.h"

/* The revision in the stage's row, plus one for each time that an admin has asked to run it again.
 */
MUST_USE bool stage_revision(struct db *db, enum consumer_id stage, int64_t *revision,
                             struct err *e);

MUST_USE bool stage_raise_revision(struct db *db, enum consumer_id stage, int64_t *revision,
                                   struct err *e);

/* Whether the stage's abilities (jobs/job.h) differ from those that were last saved. */
MUST_USE bool stage_abilities_changed(struct db *db, const struct settings *settings,
                                      enum consumer_id stage, bool *changed, struct err *e);

/* Saves them, and raises the stage's revision if it has gained one. */
MUST_USE bool stage_save_abilities(struct db *db, const struct settings *settings,
                                   enum consumer_id stage, struct err *e);

/* Whether the version needs a new job to reach `revision`. A job that is queued or running already
 * will take the new revision, or be queued again by stage_record. */
MUST_USE bool stage_is_due(struct db *db, const struct settings *settings, const struct version *v,
                           enum consumer_id stage, int64_t revision, bool *due, struct err *e);

/* Saves the result of a stage's job. If the revision rose while it ran, it is queued again. */
MUST_USE bool stage_record(struct db *db, const struct job *job, struct err *e);

/* Saves a result for a stage whose work another has just done, so that it is not queued. */
MUST_USE bool stage_record_as_done(struct db *db, const struct version *v, enum consumer_id stage,
                                   struct err *e);

/* For the end of any job. If the job's version has got as far towards `ready` as it can, or its
 * metadata has been read again, this
 * queues the stages that do not gate `ready` and have not been tried on it. */
MUST_USE bool stages_queue_later(struct db *db, const struct settings *settings,
                                 const struct inbox_row *ended, struct err *e);
