#include "app/photos/suggestions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/search/typed_words.h"
#include "store/search/facets.h"
#include "store/search/towns.h"

#define PER_TYPE_MAX 3
#define COMPLETED_WORDS_MAX 4
#define FOREIGN_NAME_MIN_BYTES 4

struct finder {
    struct db *db;
    struct arena *arena;
    struct facets tags, people, towns;
    json_t *months;

    struct typed_words words; /* those that are being completed */
    const char *before;       /* the text before them */
    struct suggestions *found;
};

static size_t count_of_type(const struct suggestions *found, const char *type) {
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) count += text_equal(found->items[i].type, type);
    return count;
}

static bool wants(const struct finder *f, const char *type) {
    return f->found->count < SUGGESTIONS_MAX && count_of_type(f->found, type) < PER_TYPE_MAX;
}

/* A count leaves out the words before the suggestion, so it is given only if there are none. */
static void add(struct finder *f, struct suggestion suggestion) {
    if (!wants(f, suggestion.type)) return;
    if (*f->before) suggestion.count = 0;
    if (!suggestion.search) suggestion.search = f->before;
    f->found->items[f->found->count++] = suggestion;
}

static void add_labels(struct finder *f, const char *type, const struct facets *labels) {
    for (size_t i = 0; i < labels->count && wants(f, type); i++) {
        const struct facet *label = &labels->items[i];
        if (!typed_words_match(&f->words, label->name)) continue;
        add(f, (struct suggestion){type, label->name, .count = label->count,
                                   .filters = {{type, label->name}}});
    }
}

static bool has_place(const struct suggestions *found, const char *name) {
    for (size_t i = 0; i < found->count; i++) {
        const struct suggestion *other = &found->items[i];
        if (text_equal(other->type, "place") && text_equal(other->name, name)) return true;
    }
    return false;
}

static void add_town(struct finder *f, const struct facet *facet) {
    const struct named_place *town = &facet->town;
    const char *detail = town->country;
    if (town->region && !text_equal(town->region, town->name))
        detail = arena_printf(f->arena, "%s, %s", town->region, town->country);
    add(f, (struct suggestion){"place", town->name, detail, facet->count,
                               .filters = {{"town", arena_printf(f->arena, "%u", town->id)}}});
}

/* No filter stands for a region or a country, so its name goes into the search. */
static void add_area(struct finder *f, const char *name, const char *detail) {
    if (!name || has_place(f->found, name) || !typed_words_match(&f->words, name)) return;
    int64_t count = 0;
    for (const struct facet *it = f->towns.items; it < f->towns.items + f->towns.count; it++) {
        if (text_equal(it->town.region, name) || text_equal(it->town.country, name))
            count += it->count;
    }
    const char *search = arena_printf(f->arena, "%s%s%s", f->before, *f->before ? " " : "", name);
    add(f, (struct suggestion){"place", name, detail, count, .search = search});
}

static bool add_places(struct finder *f, struct err *e) {
    for (size_t i = 0; i < f->towns.count && wants(f, "place"); i++) {
        const struct facet *facet = &f->towns.items[i];
        if (facet->town.name && typed_words_match(&f->words, facet->town.name)) add_town(f, facet);
        add_area(f, facet->town.country, NULL);
        add_area(f, facet->town.region, facet->town.country);
    }

    const char *typed = f->words.items[0];
    struct town_ids ids;
    for (size_t i = 1; i < f->words.count; i++)
        typed = arena_printf(f->arena, "%s%s", typed, f->words.items[i]);
    if (strlen(typed + 1) < FOREIGN_NAME_MIN_BYTES) return true;
    if (!towns_find_name(f->db, typed, true, &ids, e)) return false;
    for (size_t i = 0; i < f->towns.count && wants(f, "place"); i++) {
        const struct facet *facet = &f->towns.items[i];
        bool is_new = facet->town.name && !has_place(f->found, facet->town.name);
        if (is_new && town_ids_has(&ids, facet->town.id)) add_town(f, facet);
    }
    return true;
}

static void add_period(struct finder *f, const char *name, const char *period, int64_t count) {
    if (!wants(f, "date") || !typed_words_match(&f->words, name)) return;
    add(f, (struct suggestion){"date", name, .count = count,
                               .filters = {{"from", period}, {"to", period}}});
}

static const char *month_at(const struct finder *f, size_t i) {
    return json_string_value(json_object_get(json_array_get(f->months, i), "month"));
}

/* Digits alone are completed to years, and anything else to months. */
static void add_dates(struct finder *f) {
    bool wants_years = f->words.count == 1 && isdigit((unsigned char)f->words.items[0][1]);
    int64_t count = 0;
    for (size_t i = 0; i < json_array_size(f->months); i++) {
        const char *month = month_at(f, i);
        const char *year = arena_copy(f->arena, month, strlen("2024"));
        count += json_integer_value(json_object_get(json_array_get(f->months, i), "count"));
        if (wants_years && text_after(month_at(f, i + 1), year)) continue;
        if (wants_years) {
            add_period(f, year, year, count);
        } else {
            const char *name = month_names[strtol(month + strlen("2024-"), NULL, 10) - 1];
            add_period(f, arena_printf(f->arena, "%s %s", name, year), arena_text(f->arena, month),
                       count);
        }
        count = 0;
    }
}

static void add_kinds(struct finder *f) {
    for (const struct named_filter *named = named_filters; named->title; named++) {
        if (!typed_words_match(&f->words, named->title)) continue;
        add(f, (struct suggestion){"kind", named->title, .filters = {{named->name, named->value}}});
    }
}

static void add_exclusions(struct finder *f) {
    for (const struct named_filter *named = named_filters; named->title; named++) {
        if (!named->exclusion) continue;
        const char *name =
            arena_printf(f->arena, "No %s", text_lower(arena_text(f->arena, named->title)));
        if (!typed_words_match(&f->words, arena_printf(f->arena, "%s without", name))) continue;
        add(f, (struct suggestion){"kind", name, .filters = {{named->exclusion, "false"}}});
    }
}

/* Completes the words of `search` from that position on. */
static bool complete(struct finder *f, const char *search, size_t position, struct err *e) {
    if (!typed_words_split(f->arena, search + position, &f->words, e)) return false;
    if (f->words.count == 0 || f->words.count > COMPLETED_WORDS_MAX) return true;
    f->before = text_trim(arena_copy(f->arena, search, position));
    add_labels(f, "person", &f->people);
    if (!add_places(f, e)) return false;
    add_labels(f, "tag", &f->tags);
    add_dates(f);
    add_kinds(f);
    add_exclusions(f);
    return true;
}

bool suggestions_find(struct db *db, const struct photo_filter *filter, struct suggestions *found,
                      struct err *e) {
    struct finder f = {.db = db, .arena = db_arena(db), .found = found};
    const char *search = filter->search;
    struct photo_filter others = *filter;
    others.search = NULL;
    others.finds_archived = true;
    found->count = 0;
    if (!search) return true;

    bool ok = typed_words_split(f.arena, search, &f.words, e) &&
              facets_count(db, &others, FACET_TAG, WITHOUT_COVERS, &f.tags, e) &&
              facets_count(db, &others, FACET_PERSON, WITHOUT_COVERS, &f.people, e) &&
              facets_count(db, &others, FACET_TOWN, WITHOUT_COVERS, &f.towns, e) &&
              timeline_months(db, &others, &f.months, e);
    if (!ok) return false;
    for (size_t at = 0; ok && search[at] && found->count == 0; at += strspn(search + at, " ")) {
        ok = complete(&f, search, at, e);
        at += strcspn(search + at, " ");
    }
    json_decref(f.months);
    return ok;
}
