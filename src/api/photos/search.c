/* The lists of tags, people and towns, and the suggestions of the search box. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/list_filter.h"
#include "api/photos/views.h"
#include "app/photos/suggestions.h"
#include "app/sharing/access.h"
#include "store/search/facets.h"

static bool add_cover(struct request *r, int64_t key, json_t *item, struct err *e) {
    struct photo_view view;
    if (key && !access_find_key(r->db, &r->caller.viewer, key, &view, e)) return false;
    json_object_set_new(item, "cover", key ? photo_json(r, &view) : json_null());
    return true;
}

static json_t *facet_json(enum facet_type type, const struct facet *facet) {
    json_t *item = json_pack("{ss sI}", "name", facet->name, "count", (json_int_t)facet->count);
    if (type != FACET_TOWN) return item;
    const struct named_place *town = &facet->town;
    json_object_update_new(item, json_pack("{sI ss? ss?}", "id", (json_int_t)town->id, "region",
                                           town->region, "country", town->country));
    return item;
}

/* The cursor is the number of items that came before. */
static bool reply_facets(struct request *r, enum facet_type type, struct err *e) {
    struct photo_filter filter;
    struct page page = {0};
    struct facets facets;
    if (!query_paging(r, &page, e) || !photo_filter_parse(r, &filter, e) ||
        !facets_count(r->db, &filter, type, WITH_COVERS, &facets, e)) {
        return false;
    }
    size_t first = SMALLER((size_t)page.cursor, facets.count);
    size_t end = SMALLER(first + (size_t)page.limit, facets.count);
    page.items = json_array();
    page.next = end < facets.count ? (int64_t)end : 0;
    for (size_t i = first; i < end; i++) {
        json_t *item = facet_json(type, &facets.items[i]);
        json_array_append_new(page.items, item);
        if (add_cover(r, facets.items[i].cover.key, item, e)) continue;
        json_decref(page.items);
        return false;
    }
    return reply_page(r, &page);
}

bool handle_tag_list(struct request *r, struct err *e) {
    return reply_facets(r, FACET_TAG, e);
}

bool handle_person_list(struct request *r, struct err *e) {
    return reply_facets(r, FACET_PERSON, e);
}

bool handle_town_list(struct request *r, struct err *e) {
    return reply_facets(r, FACET_TOWN, e);
}

static json_t *suggestion_json(const struct suggestion *s) {
    json_t *filters = json_pack("{ss}", "q", s->search);
    for (size_t i = 0; i < COUNT(s->filters) && s->filters[i].name; i++)
        json_object_set_new(filters, s->filters[i].name, json_string(s->filters[i].value));
    /* clang-format off */
    return json_pack("{ss ss ss? so so}",
        "type", s->type,
        "name", s->name,
        "detail", s->detail,
        "count", s->count ? json_integer(s->count) : json_null(),
        "filters", filters);
    /* clang-format on */
}

bool handle_suggestion_list(struct request *r, struct err *e) {
    struct photo_filter filter;
    struct suggestions found;
    if (!photo_filter_parse(r, &filter, e) || !suggestions_find(r->db, &filter, &found, e))
        return false;
    json_t *items = json_array();
    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(items, suggestion_json(&found.items[i]));
    return reply_list(r, items, NULL);
}
