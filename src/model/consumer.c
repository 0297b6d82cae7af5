#include "model/consumer.h"

#include "base/text.h"

#define CONSUMER_ROW(ID, NAME, ...) [CONSUMER_##ID] = {.name = #NAME, __VA_ARGS__},
const struct consumer_row consumers[CONSUMER_COUNT] = {CONSUMER_ROWS(CONSUMER_ROW)};

consumer_set consumers_that_gate_ready(void) {
    consumer_set set = 0;
    for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
        if (consumers[id].gates_ready) set |= CONSUMER_BIT(id);
    }
    return set;
}

enum consumer_id consumer_of(const char *name) {
    for (enum consumer_id id = 0; id < CONSUMER_WEBHOOK; id++) {
        const char *other_lane = consumers[id].large_file_lane;
        if (text_equal(name, consumers[id].name) || (other_lane && text_equal(name, other_lane)))
            return id;
    }
    return CONSUMER_WEBHOOK;
}

enum consumer_id consumer_of_event(const char *type) {
    switch (event_type_of(type)) {
    case EVENT_OBJECT_CREATED:
        return CONSUMER_SIGNAL;
    case EVENT_PHOTO_REJECTED:
    case EVENT_PHOTO_FAILED:
    case EVENT_PHOTO_BLOCKED:
    case EVENT_ISSUE_CREATED:
    case EVENT_GUEST_UPLOADED:
        return CONSUMER_NOTIFICATIONS;
    case EVENT_STAGE_REQUESTED:
        for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
            if (text_equal(type, consumers[id].event)) return id;
        }
        return CONSUMER_COUNT;
    default:
        return CONSUMER_COUNT;
    }
}
