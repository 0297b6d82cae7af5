/* The list of lanes, and what an admin has paused. */
#pragma once

#include "model/consumer.h"
#include "store/db/db.h"

#define PAUSE_UPLOADS "uploads"

struct lane_list {
    size_t count;
    struct listed_lane {
        const char *name;
        bool is_paused;    /* by its own name or by its consumer's */
        const char *label; /* for people: the name, with a webhook's own in place of its id */
    } items[LANES_MAX];
};

/* The lanes of model/consumer.h in their order, none of them paused. */
void lane_list_of_consumers(struct lane_list *list);

/* The same with the webhooks' lanes after them, and with the pauses. */
MUST_USE bool lanes_list(struct db *db, struct lane_list *list, struct err *e);

/* Takes a lane's name or its label, and returns NULL if there is no such lane. */
const struct listed_lane *lane_list_find(const struct lane_list *list, const char *name);

MUST_USE bool pauses_has(struct db *db, const char *name, bool *has, struct err *e);

/* Resuming a consumer resumes each of its lanes too, and resuming NULL resumes everything. */
MUST_USE bool pauses_set(struct db *db, const char *name, bool is_paused, struct err *e);

MUST_USE bool pauses_to_json(struct db *db, json_t **names, struct err *e);
