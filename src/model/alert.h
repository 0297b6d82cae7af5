/* When the operator is paged. Pure rules; all times are by the steady clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct alert_state {
    char name[64];
    bool is_raised;  /* the operator's last news of it was bad */
    int64_t sent_ms; /* when that bad news was sent; 0 for never */
    int64_t mark;    /* the condition's `occurrences` then */

    int64_t seen_since_ms; /* 0 while the condition does not hold; not stored */
};

struct condition {
    const char *name;
    bool holds;
    int64_t timeout_ms;  /* how long it must hold before it is worth an alert */
    int64_t quiet_ms;    /* the least time between two alerts of it */
    int64_t occurrences; /* where it can happen again while it holds: how often it ever has */
};

enum alert_action { ALERT_NONE, ALERT_RAISE, ALERT_REMIND, ALERT_CLEAR };

enum alert_action alert_decide(struct alert_state *state, const struct condition *condition,
                               int64_t now_ms);

/* Once it has been delivered. */
void alert_note_sent(struct alert_state *state, const struct condition *condition,
                     enum alert_action action, int64_t now_ms);
