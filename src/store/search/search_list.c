/* Lists the matches of a search in the timeline's order. The index orders photos only by the
 * second, so the photos of each second, such as the frames of a burst, are sorted here. */
#include <stdlib.h>

#include "store/search/search.h"

/* More photos than this in one second are no burst, but files that were all given one time. They
 * stay in the order of their keys, so that a page need not read all their rows. */
#define BURST_MAX 200

struct listing {
    struct db *db;
    struct place_in_time before;
    int64_t to_skip;
    int64_t *keys;
    size_t most;
    size_t count;

    /* The second that is being read. */
    int64_t second;
    struct place_in_time burst[BURST_MAX];
    size_t burst_count;
    bool is_no_burst;
};

static void add(struct listing *list, int64_t key) {
    if (list->to_skip > 0) {
        list->to_skip--;
    } else if (list->count < list->most) {
        list->keys[list->count++] = key;
    }
}

static bool is_cursors_second(const struct listing *list) {
    return list->second == list->before.sort_ms / SECOND_MS;
}

static void add_by_key(struct listing *list, int64_t key) {
    if (!is_cursors_second(list) || key < list->before.key) add(list, key);
}

static int newest_first(const void *one, const void *other) {
    const struct place_in_time *a = one;
    const struct place_in_time *b = other;
    if (a->sort_ms != b->sort_ms) return a->sort_ms < b->sort_ms ? 1 : -1;
    return (a->key < b->key) - (a->key > b->key);
}

static bool add_burst(struct listing *list, struct err *e) {
    struct place_in_time *burst = list->burst;
    size_t count = list->burst_count;
    list->burst_count = 0;
    if (!is_cursors_second(list) && (count == 1 || (int64_t)count <= list->to_skip)) {
        for (size_t i = 0; i < count; i++) add(list, burst[i].key);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!query_int(
                QUERY(list->db, "SELECT sort_ms FROM photos WHERE key = ?", INT(burst[i].key)),
                &burst[i].sort_ms, e)) {
            return false;
        }
    }
    qsort(burst, count, sizeof *burst, newest_first);
    for (size_t i = 0; i < count; i++) {
        if (newest_first(&burst[i], &list->before) > 0) add(list, burst[i].key);
    }
    return true;
}

static bool take_match(struct listing *list, int64_t second, int64_t key, struct err *e) {
    if (second != list->second) {
        if (!add_burst(list, e)) return false;
        list->second = second;
        list->is_no_burst = false;
    }
    if (list->burst_count == BURST_MAX) {
        for (size_t i = 0; i < BURST_MAX; i++) add_by_key(list, list->burst[i].key);
        list->burst_count = 0;
        list->is_no_burst = true;
    }
    if (list->is_no_burst) {
        add_by_key(list, key);
    } else {
        list->burst[list->burst_count++].key = key;
    }
    return true;
}

bool search_list(struct db *db, const struct photo_filter *filter, int64_t skipped, int64_t *keys,
                 size_t most, size_t *count, struct err *e) {
    struct listing list = {
        .db = db, .before = filter->before, .to_skip = skipped, .keys = keys, .most = most};

    /* The cursor's second is read from its start, since its order is not that of the keys. */
    struct photo_filter whole_seconds = *filter;
    whole_seconds.before.key = SEARCH_KEY_MAX;
    struct query q;
    if (!search_open_keys(db, &whole_seconds, &q, e)) return false;
    bool ok = true;
    while (ok && list.count < most && query_next(&q)) {
        int64_t second = col_int(&q);
        ok = take_match(&list, second, col_int(&q), e);
    }
    ok = query_close(&q, e) && ok && add_burst(&list, e);
    *count = list.count;
    return ok;
}
