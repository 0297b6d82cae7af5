/* The lanes that there are, and which are paused. */
#pragma once

#include "model/lane.h"
#include "store/db/db.h"

#define PAUSE_UPLOADS "uploads"

struct lane_list {
    size_t count;
    struct listed_lane {
        const char *name;
        bool is_paused; /* by its own name or by its consumer's */
    } items[LANES_MAX];
};

/* The fixed lanes in their order, then the webhooks'. */
MUST_USE bool lanes_list(struct db *db, struct lane_list *list, struct err *e);

MUST_USE bool pauses_has(struct db *db, const char *name, bool *has, struct err *e);

/* To resume, NULL stands for every name, and a consumer's name for its lanes' too. */
MUST_USE bool pauses_set(struct db *db, const char *name, bool is_paused, struct err *e);

MUST_USE bool pauses_to_json(struct db *db, json_t **names, struct err *e);
