#include "api/core/route_input.h"

#include <string.h>

#include "http/fields.h"

#define SHOWN_NAME_MAX_BYTES 60

/* `names` is a row's list, with spaces between the names. Returns NULL if the list is empty. */
static const char *nearest_name(struct arena *a, const char *names, const char *name) {
    const char *nearest = NULL;
    char *rest = arena_text(a, names);
    for (const char *each; (each = strsep(&rest, " "));) {
        if (!nearest || text_distance(name, each) < text_distance(name, nearest)) nearest = each;
    }
    return nearest;
}

static bool is_listed(struct arena *a, const char *names, const char *name) {
    return text_equal(nearest_name(a, names, name), name);
}

static bool refuse_parameter(struct request *r, const char *name, struct err *e) {
    const char *shown = text_repair(r->arena, name, SHOWN_NAME_MAX_BYTES);
    const char *nearest = nearest_name(r->arena, r->route->query, name);
    if (is_listed(r->arena, r->route->fields, name))
        return fail(e, ERR_INVALID, "\"%s\" belongs in the JSON body, not in the address.", shown);
    if (!nearest)
        return fail(e, ERR_INVALID, "There is no parameter ?%s= here, nor any other.", shown);
    return fail(e, ERR_INVALID, "There is no parameter ?%s= here. The nearest is ?%s=.", shown,
                nearest);
}

static bool refuse_field(struct request *r, const char *name, struct err *e) {
    const char *shown = text_repair(r->arena, name, SHOWN_NAME_MAX_BYTES);
    const char *nearest = nearest_name(r->arena, r->route->fields, name);
    if (is_listed(r->arena, r->route->query, name))
        return fail(e, ERR_INVALID, "?%s= belongs in the address, not in the JSON body.", shown);
    if (!nearest)
        return fail(e, ERR_INVALID, "There is no field \"%s\" here, nor any other.", shown);
    return fail(e, ERR_INVALID, "There is no field \"%s\" here. The nearest is \"%s\".", shown,
                nearest);
}

bool route_check_query(struct request *r, struct err *e) {
    if (r->route->ignores_unknown_input) return true;
    char *rest = arena_text(r->arena, r->http->query);
    for (const char *pair; (pair = strsep(&rest, "&"));) {
        if (!*pair) continue;
        const char *name = http_decode(r->arena, pair, strcspn(pair, "="), true);
        if (!is_listed(r->arena, r->route->query, name)) return refuse_parameter(r, name, e);
    }
    return true;
}

bool route_check_fields(struct request *r, struct err *e) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (r->body, name, value) {
        if (!is_listed(r->arena, r->route->fields, name)) return refuse_field(r, name, e);
    }
    return true;
}
