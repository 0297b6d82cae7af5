#include "app/ingest/keyed_lock.h"

#include "base/text.h"

enum turn_result turn_take(struct turns *turns, struct turn *turn, enum manner manner) {
    turn->is_waiting = false;
    struct turn *earlier = NULL;
    TAILQ_FOREACH (earlier, turns, link) {
        if (!text_equal(earlier->name, turn->name)) continue;
        if (!earlier->on_wanted(earlier, manner)) return TURN_REFUSED;
        turn->is_waiting = true;
    }
    turn->is_listed = true;
    TAILQ_INSERT_TAIL(turns, turn, link);
    return turn->is_waiting ? TURN_WAITING : TURN_GRANTED;
}

void turn_release(struct turns *turns, struct turn *turn) {
    if (!turn->is_listed) return;
    turn->is_listed = false;
    TAILQ_REMOVE(turns, turn, link);

    struct turn *next = NULL;
    TAILQ_FOREACH (next, turns, link) {
        if (text_equal(next->name, turn->name)) break;
    }
    if (!next || !next->is_waiting) return;
    next->is_waiting = false;
    next->on_granted(next);
}

const char **turns_list(const struct turns *turns, struct arena *a) {
    size_t count = 0;
    const struct turn *turn = NULL;
    TAILQ_FOREACH (turn, turns, link) count++;
    const char **names = ARENA_ARRAY(a, const char *, count + 1);
    TAILQ_FOREACH (turn, turns, link) names[--count] = arena_text(a, turn->name);
    return names;
}
