/* The last success of each stage on each version. */
#pragma once

#include "model/consumer.h"
#include "store/db/db.h"

struct stage_result {
    int64_t revision;
    const char *text; /* whatever the stage kept, or NULL */
};

/* Zeroes *result if the stage has never succeeded on that version. */
MUST_USE bool stage_results_find(struct db *db, int64_t version_key, enum consumer_id stage,
                                 struct stage_result *result, struct err *e);
MUST_USE bool stage_results_save(struct db *db, int64_t version_key, enum consumer_id stage,
                                 struct stage_result result, struct err *e);
MUST_USE bool stage_results_drop_all(struct db *db, int64_t version_key, struct err *e);
