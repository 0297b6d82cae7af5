#include "app/ingest/keyed_lock.h"

#include "base/text.h"

enum lock_result keyed_lock_take(struct keyed_locks *locks, struct keyed_lock *lock,
                                 enum lock_mode mode) {
    lock->is_waiting = false;
    struct keyed_lock *earlier = NULL;
    TAILQ_FOREACH (earlier, locks, link) {
        if (!text_equal(earlier->name, lock->name)) continue;
        if (!earlier->on_wanted(earlier, mode)) return LOCK_REFUSED;
        lock->is_waiting = true;
    }
    lock->is_listed = true;
    TAILQ_INSERT_TAIL(locks, lock, link);
    return lock->is_waiting ? LOCK_WAITING : LOCK_GRANTED;
}

void keyed_lock_release(struct keyed_locks *locks, struct keyed_lock *lock) {
    if (!lock->is_listed) return;
    lock->is_listed = false;
    TAILQ_REMOVE(locks, lock, link);

    struct keyed_lock *next = NULL;
    TAILQ_FOREACH (next, locks, link) {
        if (text_equal(next->name, lock->name)) break;
    }
    if (!next || !next->is_waiting) return;
    next->is_waiting = false;
    next->on_granted(next);
}

const char **keyed_locks_list(const struct keyed_locks *locks, struct arena *a) {
    size_t count = 0;
    const struct keyed_lock *lock = NULL;
    TAILQ_FOREACH (lock, locks, link) count++;
    const char **names = ARENA_ARRAY(a, const char *, count + 1);
    TAILQ_FOREACH (lock, locks, link) names[--count] = arena_text(a, lock->name);
    return names;
}
