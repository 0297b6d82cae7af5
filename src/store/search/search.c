#include "store/search/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "store/search/matches.h"

#define HALF_SPAN_DAYS 200000 /* 547 years either side of 1970; other times are clamped */

static int oldest_first(const void *one, const void *other) {
    const struct place_in_time *a = one;
    const struct place_in_time *b = other;
    if (a->sort_ms != b->sort_ms) return a->sort_ms < b->sort_ms ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

static int newest_first(const void *one, const void *other) {
    return oldest_first(other, one);
}

/* The first `wanted` matches in the list's order, among others that may yet be dropped. */
struct selection {
    const struct photo_filter *filter;
    size_t wanted;
    struct buffer photos; /* of struct place_in_time */
    bool is_full;         /* so a photo after `last` is not wanted */
    struct place_in_time last;
};

static int compare(const struct selection *s, const struct place_in_time *one,
                   const struct place_in_time *other) {
    return s->filter->is_oldest_first ? oldest_first(one, other) : newest_first(one, other);
}

static size_t count_selected(const struct selection *s) {
    return s->photos.size / sizeof(struct place_in_time);
}

static const struct place_in_time *sort_and_trim(struct selection *s) {
    struct place_in_time *photos = (struct place_in_time *)(void *)s->photos.bytes;
    if (!photos) return NULL;
    qsort(photos, count_selected(s), sizeof *photos,
          s->filter->is_oldest_first ? oldest_first : newest_first);
    if (count_selected(s) >= s->wanted) {
        s->photos.size = s->wanted * sizeof *photos;
        s->is_full = true;
        s->last = photos[s->wanted - 1];
    }
    return photos;
}

/* Keys mostly rise with time, so a block is read from the end at which the list starts. */
static void select_from_block(struct selection *s, struct matches *m) {
    const int64_t *times = matches_cells(m, COLUMN_TIME);
    const struct place_in_time *cursor = s->filter->cursor;
    for (size_t i = 0; i < m->offsets.count; i++) {
        size_t offset = m->offsets.items[s->filter->is_oldest_first ? i : m->offsets.count - 1 - i];
        struct place_in_time photo = {times[offset], matches_key(m, offset)};
        if (s->is_full && compare(s, &photo, &s->last) > 0) continue;
        if (cursor && compare(s, &photo, cursor) <= 0) continue;
        buffer_add(&s->photos, &photo, sizeof photo);
        if (count_selected(s) / (s->is_full ? 2 : 1) >= s->wanted) sort_and_trim(s);
    }
}

bool search_list(struct db *db, const struct photo_filter *filter, int64_t skipped, int64_t *keys,
                 size_t most, size_t *count, struct err *e) {
    struct selection s = {.filter = filter, .wanted = (size_t)skipped + most};
    struct matches *m = matches_open(db, filter, e);
    int64_t *start_ms = filter->is_oldest_first ? &m->oldest_ms : &m->newest_ms;
    int64_t *end_ms = filter->is_oldest_first ? &m->newest_ms : &m->oldest_ms;
    if (filter->cursor) *start_ms = filter->cursor->sort_ms;
    while (matches_next(m)) {
        select_from_block(&s, m);
        if (s.is_full) *end_ms = s.last.sort_ms;
    }

    const struct place_in_time *photos = sort_and_trim(&s);
    *count = 0;
    for (size_t i = (size_t)skipped; photos && i < count_selected(&s); i++)
        keys[(*count)++] = photos[i].key;
    buffer_release(&s.photos);
    return matches_close(m);
}

static int64_t day_of(int64_t ms) {
    int64_t day = ms / DAY_MS - (ms % DAY_MS < 0);
    return SMALLER(LARGER(day, -HALF_SPAN_DAYS), HALF_SPAN_DAYS);
}

static void add_to_months(json_t *months, int64_t day, int64_t count) {
    struct time_text month = clock_rfc3339(day * DAY_MS);
    month.text[strlen("2024-07")] = '\0';
    json_t *last = json_array_get(months, json_array_size(months) - 1);
    if (text_equal(json_string_value(json_object_get(last, "month")), month.text)) {
        json_t *sum = json_object_get(last, "count");
        json_integer_set(sum, json_integer_value(sum) + count);
    } else {
        json_array_append_new(
            months, json_pack("{ss sI}", "month", month.text, "count", (json_int_t)count));
    }
}

/* The matches are counted by day, which takes a division where a month would take a calendar. */
bool search_count_months(struct db *db, const struct photo_filter *filter, json_t **months,
                         struct err *e) {
    struct matches *m = matches_open(db, filter, e);
    int64_t first = 0;
    int64_t last = 0;
    for (size_t i = 0; i < m->span_count; i++) {
        first = SMALLER(first, day_of(m->spans[i].oldest_ms));
        last = LARGER(last, day_of(m->spans[i].newest_ms));
    }
    uint32_t *counts = ARENA_ARRAY(db_arena(db), uint32_t, last - first + 1);
    while (matches_next(m)) {
        const int64_t *times = matches_cells(m, COLUMN_TIME);
        for (size_t i = 0; i < m->offsets.count; i++) {
            int64_t day = day_of(times[m->offsets.items[i]]);
            if (day >= first && day <= last) counts[day - first]++;
        }
    }
    if (!matches_close(m)) return false;

    *months = json_array();
    for (int64_t i = 0; i <= last - first; i++) {
        int64_t day = filter->is_oldest_first ? first + i : last - i;
        if (counts[day - first]) add_to_months(*months, day, counts[day - first]);
    }
    return true;
}

bool search_each_place(struct db *db, const struct photo_filter *filter, place_visitor *visit,
                       void *context, struct err *e) {
    struct matches *m = matches_open(db, filter, e);
    while (matches_next(m)) {
        const int64_t *times = matches_cells(m, COLUMN_TIME);
        const int64_t *places = matches_cells(m, COLUMN_PLACE);
        for (size_t i = 0; m->ok && i < m->offsets.count; i++) {
            size_t offset = m->offsets.items[i];
            if (places[offset] == EMPTY_CELL) continue;
            struct place place = {cell_latitude_steps(places[offset]) / STEPS_PER_DEGREE,
                                  cell_longitude_steps(places[offset]) / STEPS_PER_DEGREE};
            visit(context, matches_key(m, offset), times[offset], place);
        }
    }
    return matches_close(m);
}
