#include "model/lane.h"

#include "base/text.h"

const char *const consumer_names[CONSUMER_COUNT] = {"signal",        "scan",  "render",
                                                    "notifications", "redis", "webhook"};
const char *const lane_names[LANE_COUNT] = {"signal", "scan",          "scan-large",
                                            "render", "notifications", "redis"};

const struct subscription subscriptions[] = {
    {EVENT_OBJECT_CREATED, LANE_SIGNAL, LANE_SIGNAL},
    {EVENT_SCAN_REQUESTED, LANE_SCAN, LANE_SCAN_LARGE},
    {EVENT_RENDER_REQUESTED, LANE_RENDER, LANE_RENDER},
    {EVENT_PHOTO_REJECTED, LANE_NOTIFICATIONS, LANE_NOTIFICATIONS},
    {EVENT_PHOTO_FAILED, LANE_NOTIFICATIONS, LANE_NOTIFICATIONS},
    {EVENT_PHOTO_BLOCKED, LANE_NOTIFICATIONS, LANE_NOTIFICATIONS},
    {EVENT_ISSUE_CREATED, LANE_NOTIFICATIONS, LANE_NOTIFICATIONS},
    {EVENT_GUEST_UPLOADED, LANE_NOTIFICATIONS, LANE_NOTIFICATIONS},
    {0},
};

/* A lane's name starts with its consumer's. */
enum consumer_id consumer_of(const char *name) {
    enum consumer_id consumer = 0;
    while (consumer < CONSUMER_WEBHOOK && !text_after(name, consumer_names[consumer])) consumer++;
    return consumer;
}

bool consumer_is_outside(enum consumer_id consumer) {
    return consumer == CONSUMER_REDIS || consumer == CONSUMER_WEBHOOK;
}
