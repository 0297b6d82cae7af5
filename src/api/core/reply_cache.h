/* A cache of small replies, such as thumbnails, that the loop can repeat without asking a reader.
 * An entry serves only the same address with the same credentials, and only until a commit that
 * could take something away, or until the session or link expires. See store/db/cache_triggers.h.
 * Every call is made on the loop. */
#pragma once

#include "api/core/request.h"

struct reply_cache *reply_cache_open(void);
void reply_cache_close(struct reply_cache *cache);

/* Fills in r->reply if the cache has a current entry for the request. */
void reply_cache_recall(struct request *r);

/* After a read step. Stores its reply, if that is a small entity in memory. */
void reply_cache_keep(struct request *r, struct validity validity);
