#include "store/search/facets.h"

#include <stdlib.h>
#include <string.h>

#include "store/search/matches.h"
#include "store/search/postings.h"
#include "store/search/terms.h"

struct counter {
    struct matches *matches;
    const char *mark;
    struct condition *may_be_cover; /* NULL if no covers are wanted */
    struct buffer facets;           /* of struct facet, each named by its term without the mark */
    json_t *positions;              /* in `facets`, by name */
    struct offsets members;
};

static size_t count_of(const struct buffer *facets) {
    return facets->size / sizeof(struct facet);
}

static struct facet *facet_named(struct counter *c, const char *name) {
    json_t *position = json_object_get(c->positions, name);
    if (!position) {
        struct facet facet = {.name = arena_text(db_arena(c->matches->db), name)};
        position = json_integer((json_int_t)count_of(&c->facets));
        json_object_set_new_nocheck(c->positions, name, position);
        buffer_add(&c->facets, &facet, sizeof facet);
    }
    return (struct facet *)(void *)c->facets.bytes + json_integer_value(position);
}

static void offer_cover(struct facet *facet, struct place_in_time photo) {
    if (photo.key && (!facet->cover.key || photo.sort_ms > facet->cover.sort_ms))
        facet->cover = photo;
}

static void count_block(struct counter *c) {
    struct matches *m = c->matches;
    struct key_set covers = m->photos;
    const int64_t *times = NULL;
    if (c->may_be_cover) {
        matches_narrow(m, c->may_be_cover, &covers);
        times = matches_cells(m, COLUMN_TIME);
    }
    if (!m->ok) return;

    struct query q = postings_open(m->db, m->span.block, c->mark, true);
    for (struct posting posting; postings_next(&q, &posting);) {
        key_set_list_common(&m->photos, &posting.photos, &c->members);
        if (c->members.count == 0) continue;
        struct facet *facet = facet_named(c, posting.term + strlen(c->mark));
        facet->count += (int64_t)c->members.count;
        if (!times || (facet->cover.key && facet->cover.sort_ms >= m->span.newest_ms)) continue;
        for (size_t i = 0; i < c->members.count; i++) {
            size_t offset = c->members.items[i];
            if (key_set_has(&covers, offset))
                offer_cover(facet, (struct place_in_time){times[offset], matches_key(m, offset)});
        }
    }
    m->ok = query_close(&q, m->e);
}

static int by_count(const void *one, const void *other) {
    const struct facet *a = one;
    const struct facet *b = other;
    if (a->count != b->count) return a->count < b->count ? 1 : -1;
    int order = strcasecmp(a->name, b->name);
    if (order == 0) order = strcmp(a->name, b->name);
    return order ? order : (a->town.id > b->town.id) - (a->town.id < b->town.id);
}

/* Adds each spelling of a label to the first, which is the commonest. */
static void merge_spellings(struct arena *a, struct facets *facets) {
    json_t *positions = json_object();
    size_t count = 0;
    qsort(facets->items, facets->count, sizeof *facets->items, by_count);
    for (const struct facet *f = facets->items; f < facets->items + facets->count; f++) {
        const char *term = term_of_label(a, &tag_marks, f->name);
        const json_t *position = json_object_get(positions, term);
        if (position) {
            facets->items[json_integer_value(position)].count += f->count;
            offer_cover(&facets->items[json_integer_value(position)], f->cover);
        } else {
            json_object_set_new(positions, term, json_integer((json_int_t)count));
            facets->items[count++] = *f;
        }
    }
    facets->count = count;
    json_decref(positions);
}

/* Far from any town, a photo is counted under its region or its country. */
static void name_towns(struct facets *facets) {
    size_t count = 0;
    for (struct facet *f = facets->items; f < facets->items + facets->count; f++) {
        if (!gazetteer_find_id((uint32_t)strtoul(f->name, NULL, 10), &f->town)) continue;
        f->name = f->town.name ? f->town.name : f->town.region ? f->town.region : f->town.country;
        if (f->name) facets->items[count++] = *f;
    }
    facets->count = count;
}

static struct condition *may_be_cover(struct arena *a, const struct photo_filter *filter) {
    struct condition *is_ready = has_term(a, "_sready");
    if (filter->archived == CHOICE_ONLY) return is_ready;
    return ALL_OF(a, is_ready, NONE_OF(a, has_mark(a, "_h", filter->viewer_key)));
}

bool facets_count(struct db *db, const struct photo_filter *filter, enum facet_type type,
                  enum facet_covers covers, struct facets *facets, struct err *e) {
    struct arena *a = db_arena(db);
    const char *marks[] = {tag_marks.written, person_marks.written, TOWN_MARK};
    struct photo_filter search = *filter;
    search.finds_archived = true;
    search.is_oldest_first = false;

    struct counter *c = ARENA_NEW(a, struct counter);
    c->matches = matches_open(db, &search, e);
    c->mark = marks[type];
    if (covers == WITH_COVERS) c->may_be_cover = may_be_cover(a, filter);
    c->positions = json_object();
    while (matches_next(c->matches)) count_block(c);

    facets->count = count_of(&c->facets);
    facets->items = (void *)arena_copy(a, c->facets.size ? c->facets.bytes : "", c->facets.size);
    buffer_release(&c->facets);
    json_decref(c->positions);
    if (type == FACET_TOWN) {
        name_towns(facets);
    } else {
        merge_spellings(a, facets);
    }
    qsort(facets->items, facets->count, sizeof *facets->items, by_count);
    return matches_close(c->matches);
}
