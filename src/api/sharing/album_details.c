#include "api/sharing/album_details.h"

#include "api/core/params.h"
#include "app/sharing/albums.h"

static bool parse_description(struct request *r, const json_t *value, const char **description,
                              struct err *e) {
    if (!value) return true;
    if (!json_is_string(value) && !json_is_null(value))
        return fail(e, ERR_INVALID, "\"description\" must be a string.");
    const char *text = json_is_null(value) ? "" : json_string_value(value);
    if (!clean_lines(r, "description", ALBUM_DESCRIPTION_MAX_BYTES, &text, e)) return false;
    text = text_trim(arena_text(r->arena, text));
    *description = *text ? text : NULL;
    return true;
}

static bool parse_order(struct request *r, const json_t *value, enum album_order *order,
                        struct err *e) {
    int position = ALBUM_NEWEST_FIRST;
    if (!value) return true;
    const char *name = json_is_string(value) ? json_string_value(value) : "";
    if (!json_is_null(value) &&
        !choose(r, "\"order\"", name, album_order_names, ALBUM_ORDER_COUNT, &position, e)) {
        return false;
    }
    *order = (enum album_order)position;
    return true;
}

bool album_details_parse(struct request *r, const json_t *object, struct album_details *details,
                         struct err *e) {
    return parse_description(r, json_object_get(object, "description"), &details->description, e) &&
           parse_order(r, json_object_get(object, "order"), &details->order, e);
}
