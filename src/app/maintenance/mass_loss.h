/* A mass loss is a library whose files and database disagree on a large scale: a folder is gone, or
 * the database is an old one. That is far more often a mistake that can be undone than a real loss,
 * so the library pauses: it stores, fails and removes nothing. The pause ends by itself when the
 * two agree again, or when the operator accepts the loss. */
#pragma once

#include "blob/blobs.h"
#include "model/consumer.h"
#include "store/db/db.h"

struct library;

enum mass_loss { LOSS_NONE, LOSS_OF_ORIGINALS, LOSS_OF_QUARANTINE, LOSS_OF_DATABASE };

struct loss_estimate {
    enum mass_loss kind;
    size_t missing; /* of the sampled files */
};

bool mass_loss_stops(enum consumer_id consumer); /* Whether its jobs wait during the pause. */

/* Estimates the loss from a sample of about 200 files, and changes nothing. On a reader it can be
 * wrong about quarantine, since files leave that folder all the time. On the writer it is exact. */
MUST_USE bool mass_loss_estimate(struct db *db, struct blobs *blobs, struct loss_estimate *estimate,
                                 struct err *e);

/* All of these run on the writer, and set library->mass_loss. */
MUST_USE bool mass_loss_check_at_open(struct db *db, struct library *library, struct err *e);
MUST_USE bool mass_loss_check(struct db *db, struct library *library, struct err *e);
MUST_USE bool mass_loss_of_database(struct db *db, struct library *library, struct err *e);

/* To accept a loss, the reconciler goes through the library in the mode RECONCILE_ACCEPT_LOSS. It
 * calls the first of these before each batch, and the second after the last batch. */
MUST_USE bool mass_loss_begin_accepting(struct db *db, struct library *library, struct err *e);
MUST_USE bool mass_loss_end_accepting(struct db *db, struct library *library, struct err *e);
