#include "app/ingest/keyed_lock.h"

#include "base/text.h"

enum lock_result keyed_lock_take(struct keyed_locks *keyed_locks, struct keyed_lock *keyed_lock,
                                 enum lock_mode lock_mode) {
    keyed_lock->is_waiting = false;
    struct keyed_lock *earlier = NULL;
    TAILQ_FOREACH (earlier, keyed_locks, link) {
        if (!text_equal(earlier->name, keyed_lock->name)) continue;
        if (!earlier->on_wanted(earlier, lock_mode)) return LOCK_REFUSED;
        keyed_lock->is_waiting = true;
    }
    keyed_lock->is_listed = true;
    TAILQ_INSERT_TAIL(keyed_locks, keyed_lock, link);
    return keyed_lock->is_waiting ? LOCK_WAITING : LOCK_GRANTED;
}

void keyed_lock_release(struct keyed_locks *keyed_locks, struct keyed_lock *keyed_lock) {
    if (!keyed_lock->is_listed) return;
    keyed_lock->is_listed = false;
    TAILQ_REMOVE(keyed_locks, keyed_lock, link);

    struct keyed_lock *next = NULL;
    TAILQ_FOREACH (next, keyed_locks, link) {
        if (text_equal(next->name, keyed_lock->name)) break;
    }
    if (!next || !next->is_waiting) return;
    next->is_waiting = false;
    next->on_granted(next);
}

const char **keyed_locks_list(const struct keyed_locks *keyed_locks, struct arena *a) {
    size_t count = 0;
    const struct keyed_lock *keyed_lock = NULL;
    TAILQ_FOREACH (keyed_lock, keyed_locks, link) count++;
    const char **names = ARENA_ARRAY(a, const char *, count + 1);
    TAILQ_FOREACH (keyed_lock, keyed_locks, link) names[--count] = arena_text(a, keyed_lock->name);
    return names;
}
