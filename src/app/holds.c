#include "app/holds.h"

#include "base/text.h"

enum hold_result hold_take(struct holds *holds, struct hold *hold, enum manner manner) {
    hold->is_waiting = false;
    struct hold *earlier = NULL;
    TAILQ_FOREACH (earlier, holds, link) {
        if (!text_equal(earlier->name, hold->name)) continue;
        if (!earlier->on_wanted(earlier, manner)) return HOLD_REFUSED;
        hold->is_waiting = true;
    }
    hold->is_listed = true;
    TAILQ_INSERT_TAIL(holds, hold, link);
    return hold->is_waiting ? HOLD_WAITING : HOLD_GRANTED;
}

void hold_release(struct holds *holds, struct hold *hold) {
    if (!hold->is_listed) return;
    hold->is_listed = false;
    TAILQ_REMOVE(holds, hold, link);

    struct hold *next = NULL;
    TAILQ_FOREACH (next, holds, link) {
        if (text_equal(next->name, hold->name)) break;
    }
    if (!next || !next->is_waiting) return;
    next->is_waiting = false;
    next->on_granted(next);
}

const char **holds_list(const struct holds *holds, struct arena *a) {
    size_t count = 0;
    const struct hold *hold = NULL;
    TAILQ_FOREACH (hold, holds, link) count++;
    const char **names = ARENA_ARRAY(a, const char *, count + 1);
    TAILQ_FOREACH (hold, holds, link) names[--count] = arena_text(a, hold->name);
    return names;
}
