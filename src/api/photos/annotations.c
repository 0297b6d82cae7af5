#include "api/photos/annotations.h"

#include <string.h>

#include "api/core/params.h"
#include "model/names/labels.h"

struct parser {
    struct request *r;
    const json_t *object;
    enum excess excess;
};

static bool fit(const struct parser *p, const char *name, size_t max_bytes, const char **text,
                struct err *e) {
    if (strlen(*text) <= max_bytes) return true;
    if (p->excess == EXCESS_REFUSE)
        return fail(e, ERR_INVALID, "The %s may have at most %zu bytes.", name, max_bytes);
    while (((*text)[max_bytes] & 0xc0) == 0x80) max_bytes--; /* in the middle of a character */
    *text = arena_copy(p->r->arena, *text, max_bytes);
    return true;
}

static const char *as_line(struct arena *a, const char *text) {
    char *line = arena_text(a, text);
    for (char *at = line; (at = strpbrk(at, "\t\r\n"));) *at = ' ';
    return text_repair(a, text_trim(line), SIZE_MAX);
}

static bool parse_title(const struct parser *p, const char **title, struct err *e) {
    const json_t *value = json_object_get(p->object, "title");
    if (json_is_null(value)) *title = NULL;
    if (!value || json_is_null(value)) return true;
    if (!json_is_string(value)) return fail(e, ERR_INVALID, "\"title\" must be a string.");
    *title = as_line(p->r->arena, json_string_value(value));
    return fit(p, "title", TITLE_BYTES - 1, title, e);
}

static bool parse_caption(const struct parser *p, const char **caption, struct err *e) {
    const json_t *value = json_object_get(p->object, "caption");
    if (json_is_null(value)) *caption = NULL;
    if (!value || json_is_null(value)) return true;
    if (!json_is_string(value)) return fail(e, ERR_INVALID, "\"caption\" must be a string.");
    *caption = json_string_value(value);
    return clean_lines(p->r, "caption", SIZE_MAX, caption, e) &&
           fit(p, "caption", CAPTION_MAX_BYTES, caption, e);
}

static bool is_array_of_strings(const json_t *value) {
    size_t count = 0;
    while (json_is_string(json_array_get(value, count))) count++;
    return json_is_array(value) && count == json_array_size(value);
}

static bool parse_labels(const struct parser *p, const char *name, const char *name_of_one,
                         const char **labels, struct err *e) {
    const json_t *value = json_object_get(p->object, name);
    if (json_is_null(value)) *labels = NULL;
    if (!value || json_is_null(value)) return true;
    if (!is_array_of_strings(value))
        return fail(e, ERR_INVALID, "\"%s\" must be an array of strings.", name);

    char list[LABELS_BYTES] = "";
    if (p->excess == EXCESS_REFUSE && json_array_size(value) > LABELS_MAX)
        return fail(e, ERR_INVALID, "A photo may have at most %d %s.", LABELS_MAX, name);
    for (size_t i = 0; i < SMALLER(json_array_size(value), (size_t)LABELS_MAX); i++) {
        const char *label = as_line(p->r->arena, json_string_value(json_array_get(value, i)));
        if (!fit(p, name_of_one, LABEL_MAX_BYTES, &label, e)) return false;
        if (!labels_add(list, label) && p->excess == EXCESS_REFUSE) {
            return fail(e, ERR_INVALID, "The %s of a photo may have at most %d bytes together.",
                        name, LABELS_BYTES - 1);
        }
    }
    labels_drop_repeats(list);
    *labels = arena_text(p->r->arena, list);
    return true;
}

static bool parse_rating(const struct parser *p, struct optional_int *rating, struct err *e) {
    const json_t *value = json_object_get(p->object, "rating");
    if (json_is_null(value)) *rating = (struct optional_int){0};
    if (!value || json_is_null(value)) return true;
    double stars = json_is_number(value) ? json_number_value(value) : -1;
    if (stars < 0 || stars > RATING_MAX || stars != (int32_t)stars) {
        return fail(e, ERR_INVALID,
                    "\"rating\" must be a whole number from 0 to %d, without quotes.", RATING_MAX);
    }
    *rating = (struct optional_int){true, (int32_t)stars};
    return true;
}

static bool parse_archived(const struct parser *p, struct optional_int *archived, struct err *e) {
    const json_t *value = json_object_get(p->object, "archived");
    if (!value) return true;
    *archived = (struct optional_int){json_is_boolean(value), json_is_true(value)};
    return json_is_boolean(value) || json_is_null(value) ||
           fail(e, ERR_INVALID, "\"archived\" must be true or false, without quotes.");
}

static bool parse_place(const struct parser *p, struct annotations *annotations, struct err *e) {
    const json_t *value = json_object_get(p->object, "place");
    if (!value) return true;
    const json_t *latitude = json_object_get(value, "latitude");
    const json_t *longitude = json_object_get(value, "longitude");
    annotations->has_place = !json_is_null(value);
    annotations->place = (struct place){json_number_value(latitude), json_number_value(longitude)};
    return json_is_null(value) ||
           (json_is_number(latitude) && json_is_number(longitude) &&
            place_is_valid(annotations->place)) ||
           fail(e, ERR_INVALID,
                "\"place\" needs a \"latitude\" from -90 to 90 and a \"longitude\" from -180 to "
                "180, without quotes.");
}

static bool parse_rotation(const struct parser *p, int *rotation, struct err *e) {
    const json_t *value = json_object_get(p->object, "rotation");
    if (!value) return true;
    double degrees = json_is_number(value) || json_is_null(value) ? json_number_value(value) : -1;
    if (degrees != 0 && degrees != 90 && degrees != 180 && degrees != 270)
        return fail(e, ERR_INVALID, "\"rotation\" must be 0, 90, 180 or 270, without quotes.");
    *rotation = (int)degrees;
    return true;
}

bool labels_parse(struct request *r, const json_t *object, const char *name,
                  const char *name_of_one, const char **labels, struct err *e) {
    return parse_labels(&(struct parser){r, object, EXCESS_REFUSE}, name, name_of_one, labels, e);
}

bool annotations_parse(struct request *r, const json_t *object, enum excess excess,
                       struct annotations *annotations, struct err *e) {
    const struct parser p = {r, object, excess};
    return parse_title(&p, &annotations->title, e) && parse_caption(&p, &annotations->caption, e) &&
           parse_labels(&p, "tags", "name of a tag", &annotations->tags, e) &&
           parse_labels(&p, "people", "name of a person", &annotations->people, e) &&
           parse_rating(&p, &annotations->rating, e) &&
           parse_rotation(&p, &annotations->rotation, e) &&
           parse_archived(&p, &annotations->archived, e) && parse_place(&p, annotations, e);
}

static json_t *text_json(const char *text) {
    return text && *text ? json_string(text) : json_null();
}

json_t *labels_json(const char *list) {
    json_t *array = json_array();
    for (struct label label; labels_next(&list, &label);) {
        json_array_append_new(array, json_string(label.text));
    }
    return array;
}

json_t *named_place_json(struct place place, const struct named_place *named) {
    /* clang-format off */
    return json_pack("{sf sf ss? ss? ss?}",
        "latitude", place.latitude,
        "longitude", place.longitude,
        "name", named->name,
        "region", named->region,
        "country", named->country);
    /* clang-format on */
}

static json_t *place_json(struct place place) {
    if (!place_is_known(place)) return json_null();
    struct named_place named;
    gazetteer_at(place, &named);
    return named_place_json(place, &named);
}

json_t *annotations_json(const struct annotations *annotations) {
    const struct optional_int *rating = &annotations->rating;
    /* clang-format off */
    return json_pack("{so so so so so so}",
        "title", text_json(annotations->title),
        "caption", text_json(annotations->caption),
        "tags", labels_json(annotations->tags),
        "people", labels_json(annotations->people),
        "rating", rating->is_set ? json_integer(rating->value) : json_null(),
        "place", place_json(annotations->place));
    /* clang-format on */
}
