#include "store/search/matches.h"

#include <stdlib.h>
#include <string.h>

#include "store/search/filter_condition.h"
#include "store/search/former_index.h"
#include "store/search/postings.h"
#include "store/search/terms.h"

static const int64_t *cells_of(struct matches *m, enum column column,
                               const struct key_set *photos) {
    struct cells *cells = &m->columns[column];
    if (!m->is_read[column])
        m->ok = m->ok && columns_read(m->db, column, m->span.block, cells, m->e);
    m->is_read[column] = true;
    if (m->ok && m->reads_former_index)
        m->ok = former_index_fill(m->db, column, m->span.block, photos, cells, m->e);
    return cells->items;
}

const int64_t *matches_cells(struct matches *m, enum column column) {
    return cells_of(m, column, &m->photos);
}

static void add_postings(struct matches *m, const struct condition *c, struct key_set *found) {
    bool is_towns = c->type == CONDITION_TOWNS;
    struct query q = postings_open(m->db, m->span.block, is_towns ? TOWN_MARK : c->term,
                                   is_towns || c->is_prefix);
    for (struct posting posting; postings_next(&q, &posting);) {
        const char *id = posting.term + strlen(TOWN_MARK);
        if (!is_towns || town_ids_has(&c->towns, (uint32_t)strtoul(id, NULL, 10)))
            key_set_add_packed(found, &posting.photos);
    }
    m->ok = query_close(&q, m->e);
}

static void narrow_by_set(struct matches *m, const struct condition *c, struct key_set *photos) {
    const struct key_set *listed = library_set_block(&c->photos, m->span.block);
    struct key_set found = listed ? *listed : (struct key_set){0};
    if (c->type != CONDITION_PHOTOS) add_postings(m, c, &found);
    key_set_keep(photos, &found);
}

static void narrow_by_range(struct matches *m, const struct condition *c, struct key_set *photos) {
    bool covers_block = m->span.oldest_ms >= c->least && m->span.newest_ms <= c->greatest;
    if (c->column == COLUMN_TIME && covers_block) return;
    const int64_t *cells = cells_of(m, c->column, photos);
    struct key_set found = {0};
    for (size_t i = 0; i < BLOCK_PHOTOS; i++)
        key_set_put(&found, i, (cells[i] >= c->least) & (cells[i] <= c->greatest));
    key_set_keep(photos, &found);
}

/* Counted eastward from the western edge without a sign, longitudes wrap at the date line. */
static void narrow_by_area(struct matches *m, const struct area *area, struct key_set *photos) {
    int32_t south = degrees_to_steps(area->south);
    int32_t north = degrees_to_steps(area->north);
    uint32_t west = (uint32_t)degrees_to_steps(area->west);
    uint32_t width = (uint32_t)degrees_to_steps(area->east) - west;
    const int64_t *cells = cells_of(m, COLUMN_PLACE, photos);
    struct key_set found = {0};
    for (size_t i = 0; i < BLOCK_PHOTOS; i++) {
        int32_t latitude = cell_latitude_steps(cells[i]);
        uint32_t eastward = (uint32_t)cell_longitude_steps(cells[i]) - west;
        key_set_put(&found, i, (latitude >= south) & (latitude <= north) & (eastward <= width));
    }
    key_set_keep(photos, &found);
}

/* NOLINTBEGIN(misc-no-recursion): a condition is only a few levels deep */

/* Removes the photos that fulfil any of the parts. */
static void remove_any(struct matches *m, const struct part *parts, struct key_set *photos) {
    for (; parts; parts = parts->next) {
        struct key_set found = *photos;
        matches_narrow(m, parts->condition, &found);
        key_set_remove(photos, &found);
    }
}

/* Once the set is empty nothing more is read, which is what makes the order of the parts matter. */
void matches_narrow(struct matches *m, const struct condition *c, struct key_set *photos) {
    if (!m->ok || key_set_is_empty(photos)) return;
    switch (c->type) {
    case CONDITION_ALL:
        for (const struct part *part = c->parts; part; part = part->next)
            matches_narrow(m, part->condition, photos);
        break;
    case CONDITION_ANY: {
        struct key_set failing = *photos;
        remove_any(m, c->parts, &failing);
        key_set_remove(photos, &failing);
        break;
    }
    case CONDITION_NONE:
        remove_any(m, c->parts, photos);
        break;
    case CONDITION_TERM:
    case CONDITION_PHOTOS:
    case CONDITION_TOWNS:
        narrow_by_set(m, c, photos);
        break;
    case CONDITION_RANGE:
        narrow_by_range(m, c, photos);
        break;
    case CONDITION_AREA:
        narrow_by_area(m, c->area, photos);
        break;
    }
}

/* NOLINTEND(misc-no-recursion) */

static int by_newest(const void *one, const void *other) {
    const struct block_span *a = one;
    const struct block_span *b = other;
    return (a->newest_ms < b->newest_ms) - (a->newest_ms > b->newest_ms);
}

static int by_oldest(const void *one, const void *other) {
    const struct block_span *a = one;
    const struct block_span *b = other;
    return (a->oldest_ms > b->oldest_ms) - (a->oldest_ms < b->oldest_ms);
}

/* The times of the photos that are only in the former index are unknown. */
static bool add_former_index(struct matches *m) {
    for (size_t i = 0; i < m->span_count; i++) {
        m->spans[i].oldest_ms = INT64_MIN;
        m->spans[i].newest_ms = INT64_MAX;
    }
    return former_index_find(m->db, m->condition, m->e);
}

struct matches *matches_open(struct db *db, const struct photo_filter *filter, struct err *e) {
    struct matches *m = ARENA_NEW(db_arena(db), struct matches);
    m->db = db;
    m->e = e;
    m->oldest_ms = filter->from_ms;
    m->newest_ms = filter->before_ms;
    m->ok = filter_to_condition(db, filter, &m->condition, e) &&
            columns_list_blocks(db, &m->spans, &m->span_count, e) &&
            former_index_is_in_use(db, &m->reads_former_index, e);
    if (!m->ok) return m;
    qsort(m->spans, m->span_count, sizeof *m->spans,
          filter->is_oldest_first ? by_oldest : by_newest);
    if (m->reads_former_index) m->ok = add_former_index(m);
    return m;
}

bool matches_next(struct matches *m) {
    while (m->ok && m->next_span < m->span_count) {
        m->span = m->spans[m->next_span++];
        if (m->span.newest_ms < m->oldest_ms || m->span.oldest_ms > m->newest_ms) continue;
        memset(m->is_read, 0, sizeof m->is_read);
        memset(&m->photos, 0xff, sizeof m->photos);
        matches_narrow(m, m->condition, &m->photos);
        key_set_list(&m->photos, &m->offsets);
        if (m->ok && m->offsets.count > 0) return true;
    }
    return false;
}

bool matches_close(const struct matches *m) {
    return m->ok;
}
