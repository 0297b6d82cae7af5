#include "app/replica/pruning.h"

#include <stdlib.h>

static bool is_own(const struct own_snapshots *own, const char *name) {
    for (size_t i = 0; i < own->count; i++) {
        if (text_equal(own->items[i].name, name)) return true;
    }
    return false;
}

size_t pruning_count_foreign(const struct bucket_snapshots *listed,
                             const struct own_snapshots *own) {
    size_t count = 0;
    for (size_t i = 0; i < listed->count; i++) count += !is_own(own, listed->names[i]);
    return count;
}

static long number_of(const char *name) {
    return strtol(name, NULL, 10);
}

/* The number of the first foreign snapshot, or 0. */
static long first_foreign(const struct bucket_snapshots *listed, const struct own_snapshots *own) {
    for (size_t i = 0; i < listed->count; i++) {
        if (!is_own(own, listed->names[i])) return number_of(listed->names[i]);
    }
    return 0;
}

bool *pruning_choose(struct arena *a, const struct retention *policy,
                     const struct bucket_snapshots *listed, const struct own_snapshots *own) {
    bool *may_go = ARENA_ARRAY(a, bool, own->count);
    bool *keeps = ARENA_ARRAY(a, bool, own->count);
    size_t *positions = ARENA_ARRAY(a, size_t, own->count);
    int64_t *times_ms = ARENA_ARRAY(a, int64_t, own->count);
    long foreign = first_foreign(listed, own);
    size_t count = 0;
    for (size_t i = 0; i < own->count; i++) {
        const struct own_snapshot *snapshot = &own->items[i];
        if (!snapshot->is_finished || number_of(snapshot->name) < foreign) continue;
        times_ms[count] = snapshot->taken_ms;
        positions[count++] = i;
    }
    retention_choose(policy, times_ms, count, keeps);
    for (size_t i = 0; i < count; i++) may_go[positions[i]] = !keeps[i];
    return may_go;
}
