/* Who consumes which event, and in which lane the job waits. No lane can hold up another. */
#pragma once

#include "base/macros.h"
#include "model/event.h"

#define LARGE_FILE_BYTES (64 * MIB)

enum consumer_id { CONSUMER_SIGNAL, CONSUMER_SCAN, CONSUMER_RENDER, CONSUMER_COUNT };
extern const char *const consumer_names[CONSUMER_COUNT];

/* In the order in which the runner fills them. */
enum lane { LANE_SIGNAL, LANE_SCAN, LANE_SCAN_LARGE, LANE_RENDER, LANE_COUNT };
extern const char *const lane_names[LANE_COUNT];

struct subscription {
    enum event_type event;
    enum consumer_id consumer;
    enum lane lane;
    enum lane large_file_lane;
};
extern const struct subscription subscriptions[]; /* Ends with EVENT_NONE. */
