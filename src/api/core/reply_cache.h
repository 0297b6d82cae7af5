/* Replies that the loop can give again without a reader: to the same address with the same
 * credentials, for as long as the read that allowed them is current. So the cache knows no rule
 * of access, and no change of the rules has to tell it anything. Every call is made on the loop. */
#pragma once

#include "api/core/request.h"

struct reply_cache *reply_cache_open(void);
void reply_cache_close(struct reply_cache *cache);

/* Replies, if it can. If the reply is out of date but was read lately, it sets r->is_warm. */
void reply_cache_recall(struct request *r);

/* After a read step that has replied with an entity in memory. */
void reply_cache_keep(struct request *r, struct validity validity);
