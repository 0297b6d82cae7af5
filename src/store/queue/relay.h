/* Turns new events in the outbox into jobs in the inbox. */
#pragma once

#include "store/db/db.h"

/* Gives each consumer of each new event an inbox row, and stamps the events published. The writer
 * calls it before every commit, so an event and its jobs are durable together. */
MUST_USE bool relay_publish(struct db *db, struct err *e);

/* Notes whether a Redis stream is set up. The note is in the database, so that events also get a
 * job for the stream when a command causes them while no server runs. */
MUST_USE bool relay_set_redis(struct db *db, bool has_redis, struct err *e);
