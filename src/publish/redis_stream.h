/* Adds events to Redis streams, over one kept connection for each URL. */
#pragma once

#include <sys/queue.h>

#include "publish/sending.h"

LIST_HEAD(redis_streams, redis_stream); /* Empty when zeroed. */

/* False, with the sending untouched, if its URL is malformed. */
MUST_USE bool redis_streams_send(struct redis_streams *streams, struct sending *sending,
                                 struct err *e);
void redis_streams_close(struct redis_streams *streams);
