/* Keeps the bucket of s3_url up to date; docs/internals/replica.md explains how. Every call is made
 * on the loop. */
#pragma once

#include <jansson.h>
#include <sys/queue.h>

#include "app/library.h"

struct replicator;

/* It starts out doing only what it is asked to, which is all that a command's own server needs. */
struct replicator *replicator_open(struct library *library);

void replicator_start(struct replicator *r); /* From now on it also works by itself. */
void replicator_wake(struct replicator *r);  /* Call it after each commit. */

/* Ends all work soon, and fails the commands that wait. Close it once the loop has run dry, and
 * then run the loop once more. */
void replicator_stop(struct replicator *r);
void replicator_close(struct replicator *r);

enum replica_command_kind { REPLICA_SYNC, REPLICA_VERIFY };

/* Commands run one at a time. The replicator owns one from its submission until `done`. */
struct replica_command {
    enum replica_command_kind kind;
    void (*done)(struct replica_command *); /* on the loop */

    struct err err;
    json_t *report; /* the caller's afterwards; NULL on failure */
    STAILQ_ENTRY(replica_command) link;
};
void replicator_submit(struct replicator *r, struct replica_command *command);
