#include "model/alert.h"

#include "base/macros.h"

enum alert_action alert_decide(struct alert_state *state, const struct condition *condition,
                               int64_t now_ms) {
    if (!condition->holds) {
        state->seen_since_ms = 0;
        return state->is_raised ? ALERT_CLEAR : ALERT_NONE;
    }
    if (!state->seen_since_ms) state->seen_since_ms = now_ms;
    if (now_ms - state->seen_since_ms < condition->timeout_ms) return ALERT_NONE;

    int64_t silence_ms = state->sent_ms ? now_ms - state->sent_ms : INT64_MAX;
    bool is_news = !state->is_raised || condition->occurrences > state->mark;
    if (is_news && silence_ms >= condition->quiet_ms) return ALERT_RAISE;
    return silence_ms >= DAY_MS ? ALERT_REMIND : ALERT_NONE;
}

void alert_note_sent(struct alert_state *state, const struct condition *condition,
                     enum alert_action action, int64_t now_ms) {
    state->is_raised = action != ALERT_CLEAR;
    if (!state->is_raised) return;
    state->sent_ms = now_ms;
    state->mark = condition->occurrences;
}
