/* Who consumes which event, and in which lane the job waits. No lane can hold up another. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"
#include "model/event.h"

#define LARGE_FILE_BYTES (64 * MIB)
#define WEBHOOKS_MAX 16

/* Each webhook is a consumer and a lane of its own, both named "webhook:ID". */
#define WEBHOOK_PREFIX "webhook:"

enum consumer_id {
    CONSUMER_SIGNAL,
    CONSUMER_SCAN,
    CONSUMER_RENDER,
    CONSUMER_NOTIFICATIONS,
    CONSUMER_REDIS,
    CONSUMER_WEBHOOK,
    CONSUMER_COUNT,
};
extern const char *const consumer_names[CONSUMER_COUNT];

/* The lanes that are always there, in the order in which the runner fills them. */
enum lane {
    LANE_SIGNAL,
    LANE_SCAN,
    LANE_SCAN_LARGE,
    LANE_RENDER,
    LANE_NOTIFICATIONS,
    LANE_REDIS,
    LANE_COUNT
};
extern const char *const lane_names[LANE_COUNT];

#define LANES_MAX (LANE_COUNT + WEBHOOKS_MAX)
#define LANE_NAME_CAPACITY 48

/* Takes the name of a lane or of a consumer. */
enum consumer_id consumer_of(const char *name);
bool consumer_is_outside(enum consumer_id consumer);

struct subscription {
    enum event_type event;
    enum lane lane;
    enum lane large_file_lane;
};
extern const struct subscription subscriptions[]; /* The inside ones. Ends with EVENT_NONE. */
