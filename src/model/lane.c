#include "model/lane.h"

const char *const consumer_names[CONSUMER_COUNT] = {"signal", "scan", "render"};
const char *const lane_names[LANE_COUNT] = {"signal", "scan", "scan-large", "render"};

const struct subscription subscriptions[] = {
    {EVENT_OBJECT_CREATED, CONSUMER_SIGNAL, LANE_SIGNAL, LANE_SIGNAL},
    {EVENT_SCAN_REQUESTED, CONSUMER_SCAN, LANE_SCAN, LANE_SCAN_LARGE},
    {EVENT_RENDER_REQUESTED, CONSUMER_RENDER, LANE_RENDER, LANE_RENDER},
    {0},
};
