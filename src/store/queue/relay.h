/* From the outbox to the inbox. */
#pragma once

#include "store/db/db.h"

/* Gives each consumer of each new event an inbox row, and stamps the events published. The writer
 * calls it before every commit, so an event and its jobs are durable together. */
MUST_USE bool relay_publish(struct db *db, struct err *e);

/* It is in the database, so that events from a command with no server reach the stream too. */
MUST_USE bool relay_set_redis(struct db *db, bool has_redis, struct err *e);
