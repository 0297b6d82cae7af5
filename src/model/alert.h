/* Decides when an alert is sent to the operator. All times are by the steady clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct alert_state {
    char name[64];
    bool is_raised;  /* an alert was sent, and has not been cleared since */
    int64_t sent_ms; /* when the last alert or reminder was sent; 0 for never */
    int64_t mark;    /* the condition's `occurrences` at that time */

    int64_t seen_since_ms; /* 0 while the condition does not hold; not stored */
};

struct condition {
    const char *name;
    bool holds;
    int64_t timeout_ms;  /* how long it must hold before it is worth an alert */
    int64_t quiet_ms;    /* the least time between two alerts of it */
    int64_t occurrences; /* a running total, if each new occurrence deserves an alert */
};

enum alert_action { ALERT_NONE, ALERT_RAISE, ALERT_REMIND, ALERT_CLEAR };

enum alert_action alert_decide(struct alert_state *state, const struct condition *condition,
                               int64_t now_ms);

/* Updates the state once the message for `action` has been delivered. */
void alert_note_sent(struct alert_state *state, const struct condition *condition,
                     enum alert_action action, int64_t now_ms);
