#include "model/status.h"

const char *const status_names[STATUS_COUNT] = {
    "uploading", "transferred", "scanning", "scanned", "ready",     "failed",
    "blocked",   "superseded",  "rejected", "expired", "cancelled", "duplicate",
};

#define IN(name) STATUS_BIT(STATUS_##name)
#define OPEN (IN(UPLOADING) | IN(TRANSFERRED))
#define KEPT (IN(SCANNED) | IN(READY) | IN(FAILED) | IN(SUPERSEDED))
#define FINAL (IN(REJECTED) | IN(EXPIRED) | IN(CANCELLED) | IN(DUPLICATE))

/* clang-format off */
const struct move_rule move_rules[MOVE_COUNT] = {
    [MOVE_TRANSFER]     = {IN(UPLOADING),                          STATUS_TRANSFERRED, EVENT_NONE,             "transferred"},
    [MOVE_EXPIRE]       = {OPEN,                                   STATUS_EXPIRED,     EVENT_PHOTO_EXPIRED,    "expired"},
    [MOVE_CANCEL]       = {OPEN,                                   STATUS_CANCELLED,   EVENT_NONE,             "cancelled"},
    [MOVE_COMMIT]       = {IN(TRANSFERRED),                        STATUS_SCANNING,    EVENT_PHOTO_COMMITTED,  "accepted"},
    [MOVE_DUPLICATE]    = {IN(TRANSFERRED),                        STATUS_DUPLICATE,   EVENT_NONE,             "duplicate"},
    [MOVE_REJECT]       = {IN(TRANSFERRED) | IN(SCANNING),         STATUS_REJECTED,    EVENT_PHOTO_REJECTED,   "rejected"},
    [MOVE_PASS_SCAN]    = {IN(SCANNING) | IN(BLOCKED),             STATUS_SCANNED,     EVENT_PHOTO_SCANNED,    "scanned"},
    [MOVE_RENDER]       = {IN(SCANNED),                            STATUS_READY,       EVENT_PHOTO_READY,      "rendered"},
    [MOVE_FAIL]         = {IN(SCANNING) | IN(SCANNED) | IN(READY), STATUS_FAILED,      EVENT_PHOTO_FAILED,     "failed"},
    [MOVE_KEEP]         = {IN(SCANNED),                            STATUS_FAILED,      EVENT_NONE,             "kept"},
    [MOVE_RETRY_SCAN]   = {IN(FAILED),                             STATUS_SCANNING,    EVENT_NONE,             "retried"},
    [MOVE_RETRY_RENDER] = {IN(FAILED),                             STATUS_SCANNED,     EVENT_NONE,             "retried"},
    [MOVE_SUPERSEDE]    = {IN(SCANNED) | IN(READY) | IN(FAILED),   STATUS_SUPERSEDED,  EVENT_PHOTO_SUPERSEDED, "superseded"},
    [MOVE_BLOCK]        = {KEPT | IN(SCANNING),                    STATUS_BLOCKED,     EVENT_PHOTO_BLOCKED,    "blocked"},
};
/* clang-format on */

bool status_allows(enum status status, enum move move) {
    return move_rules[move].from & STATUS_BIT(status);
}

bool status_is_open(enum status status) {
    return OPEN & STATUS_BIT(status);
}

bool status_is_processing(enum status status) {
    return status == STATUS_SCANNING || status == STATUS_SCANNED;
}

bool status_is_final(enum status status) {
    return FINAL & STATUS_BIT(status);
}
