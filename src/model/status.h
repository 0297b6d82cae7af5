/* The statuses of a version, and the table of the moves between them. A status changes only by
 * one of these moves. */
#pragma once

#include <stdbool.h>

#include "model/event.h"

enum status {
    STATUS_UPLOADING,
    STATUS_TRANSFERRED,
    STATUS_SCANNING,
    STATUS_SCANNED,
    STATUS_READY,
    STATUS_FAILED,
    STATUS_BLOCKED,
    STATUS_SUPERSEDED,
    STATUS_REJECTED,
    STATUS_EXPIRED,
    STATUS_CANCELLED,
    STATUS_DUPLICATE,
    STATUS_COUNT,
};
extern const char *const status_names[STATUS_COUNT];

#define STATUS_BIT(status) (1U << (status))

enum move {
    MOVE_TRANSFER,
    MOVE_EXPIRE,
    MOVE_CANCEL,
    MOVE_COMMIT,
    MOVE_DUPLICATE,
    MOVE_REJECT,
    MOVE_PASS_SCAN,
    MOVE_RENDER,
    MOVE_FAIL,
    MOVE_KEEP, /* like MOVE_FAIL but without an event, for a companion that has no thumbnails */
    MOVE_RETRY_SCAN,
    MOVE_RETRY_RENDER,
    MOVE_SUPERSEDE,
    MOVE_BLOCK,
    MOVE_COUNT,
};

struct move_rule {
    unsigned from; /* STATUS_BITs */
    enum status to;
    enum event_type event;
    const char *verb; /* its name in the history */
};
extern const struct move_rule move_rules[MOVE_COUNT];

bool status_allows(enum status status, enum move move);
bool status_is_open(enum status status);       /* not committed yet */
bool status_is_processing(enum status status); /* waiting for its scan or its render */
bool status_is_final(enum status status);      /* the uploaded bytes are gone */
