/* A batch of edits is one transaction, so that a shift or a turn is never done by half. Its answer
 * holds the batches that undo it, and the server keeps nothing for that. */
#include "api/photos/edits.h"

#include <string.h>

#include "api/core/input.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/photos/annotations.h"
#include "app/photos/edits.h"
#include "store/photos/photos.h"

#define EDIT_FIELDS \
    "title caption tags people rating archived place rotation takenAt favourite " \
    "shiftSeconds rotateBy addTags removeTags addPeople removePeople"

#define SHIFT_MAX_S (366 * DAY_MS / SECOND_MS * (DATE_LAST_YEAR - DATE_FIRST_YEAR + 1))

/* Half of the largest body, so that one still fits after a client has reformatted it. */
#define UNDO_BATCH_BYTES (128 * KIB)

static bool parse_time(const json_t *value, struct taken_time *time, struct err *e) {
    if (!value || json_is_null(value)) return true;
    if (json_is_string(value) && date_parse(json_string_value(value), time))
        return edit_check_time(time, e);
    return fail(e, ERR_INVALID,
                "\"takenAt\" must be a time like 2024-07-01T10:15:00, perhaps with an offset, "
                "or a day, month or year like 2024-07-01, 2024-07 or 2024.");
}

static bool parse_favourite(const json_t *value, struct photo_edit *edit, struct err *e) {
    edit->replaces[EDIT_FAVOURITE] = json_is_boolean(value);
    edit->values.is_favourite = json_is_true(value);
    return !value || json_is_null(value) || json_is_boolean(value) ||
           fail(e, ERR_INVALID, "\"favourite\" must be true or false, without quotes.");
}

static bool read_whole_number(const json_t *value, int64_t most, int64_t *number) {
    double given = json_number_value(value);
    if (value && !json_is_number(value)) return false;
    if (given < (double)-most || given > (double)most) return false;
    *number = (int64_t)given;
    return (double)*number == given;
}

static bool parse_shift(const json_t *value, int64_t *shift_s, struct err *e) {
    return read_whole_number(value, SHIFT_MAX_S, shift_s) ||
           fail(e, ERR_INVALID,
                "\"shiftSeconds\" must be a whole number, without quotes, of up to a thousand "
                "years either way.");
}

static bool parse_turn(const json_t *value, int *rotate_by, struct err *e) {
    int64_t degrees = 0;
    if (!read_whole_number(value, 360, &degrees) || degrees % 90 != 0) {
        return fail(e, ERR_INVALID,
                    "\"rotateBy\" must be 90, 180 or 270, without quotes. A negative number turns "
                    "to the left.");
    }
    *rotate_by = (int)(degrees + 360) % 360;
    return true;
}

static bool parse_names(struct request *r, const json_t *object, const char *name,
                        const char **labels, struct err *e) {
    if (json_array_size(json_object_get(object, name)) > LABELS_CHANGED_MAX)
        return fail(e, ERR_INVALID, "\"%s\" may have at most %d names.", name, LABELS_CHANGED_MAX);
    return labels_parse(r, object, name, "name of a tag or a person", labels, e);
}

static bool check_not_both(const json_t *object, struct err *e) {
    static const char *const pairs[][2] = {{"takenAt", "shiftSeconds"}, {"rotation", "rotateBy"},
                                           {"tags", "addTags"},         {"tags", "removeTags"},
                                           {"people", "addPeople"},     {"people", "removePeople"}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        if (json_object_get(object, pairs[i][0]) && json_object_get(object, pairs[i][1]))
            return fail(e, ERR_INVALID, "Give \"%s\" or \"%s\", not both.", pairs[i][0],
                        pairs[i][1]);
    }
    return true;
}

bool photo_edit_parse(struct request *r, json_t *object, struct photo_edit *edit, struct err *e) {
    *edit = (struct photo_edit){0};
    for (enum edit_field field = 0; field < EDIT_FIELD_COUNT; field++)
        edit->replaces[field] = json_object_get(object, edit_field_names[field]) != NULL;
    return input_check_fields(r, object, EDIT_FIELDS, e) && check_not_both(object, e) &&
           annotations_parse(r, object, EXCESS_REFUSE, &edit->values.annotations, e) &&
           parse_time(json_object_get(object, "takenAt"), &edit->values.time, e) &&
           parse_favourite(json_object_get(object, "favourite"), edit, e) &&
           parse_shift(json_object_get(object, "shiftSeconds"), &edit->shift_s, e) &&
           parse_turn(json_object_get(object, "rotateBy"), &edit->rotate_by, e) &&
           parse_names(r, object, "addTags", &edit->tags.added, e) &&
           parse_names(r, object, "removeTags", &edit->tags.removed, e) &&
           parse_names(r, object, "addPeople", &edit->people.added, e) &&
           parse_names(r, object, "removePeople", &edit->people.removed, e);
}

/* One field as an edit would set it. A null says that the owner has not edited it. */
static json_t *field_json(const struct owner_edits *edits, enum edit_field field) {
    const struct annotations *set = &edits->annotations;
    switch (field) {
    case EDIT_TITLE:
        return json_pack("s?", set->title);
    case EDIT_CAPTION:
        return json_pack("s?", set->caption);
    case EDIT_TAGS:
        return set->tags ? labels_json(set->tags) : json_null();
    case EDIT_PEOPLE:
        return set->people ? labels_json(set->people) : json_null();
    case EDIT_RATING:
        return set->rating.is_set ? json_integer(set->rating.value) : json_null();
    case EDIT_ARCHIVED:
        return set->archived.is_set ? json_boolean(set->archived.value) : json_null();
    case EDIT_PLACE:
        if (!set->has_place) return json_null();
        return json_pack("{sf sf}", "latitude", set->place.latitude, "longitude",
                         set->place.longitude);
    case EDIT_ROTATION:
        return json_integer(set->rotation);
    case EDIT_TIME: /* earlier releases took any year, and such an edit has no effect */
        if (!date_is_in_range(&edits->time)) return json_null();
        return json_string(date_format(&edits->time).text);
    default:
        return json_boolean(edits->is_favourite);
    }
}

json_t *edits_undo_json(const struct photo_edit *edit, const struct owner_edits *before,
                        const struct owner_edits *after) {
    json_t *json = json_object();
    for (enum edit_field field = 0; field < EDIT_FIELD_COUNT; field++) {
        if (!photo_edit_touches(edit, field)) continue;
        json_t *was = field_json(before, field);
        json_t *is = field_json(after, field);
        if (!json_equal(was, is)) json_object_set(json, edit_field_names[field], was);
        json_decref(was);
        json_decref(is);
    }
    return json;
}

struct batch {
    json_t *seen;    /* the ids so far, as keys: an id that is repeated is edited once */
    json_t *skipped; /* these two are parts of the reply */
    json_t *undo;
    json_int_t count;
    size_t last_undo_bytes;
};

/* Takes over `fields`. */
static void add_undo(struct batch *batch, const char *id, json_t *fields) {
    size_t size = json_dumpb(fields, NULL, 0, JSON_COMPACT) + strlen(id) + strlen("\"\":,");
    if (json_array_size(batch->undo) == 0 || batch->last_undo_bytes + size > UNDO_BATCH_BYTES) {
        json_array_append_new(batch->undo, json_pack("{ss s{}}", "action", "edit", "each"));
        batch->last_undo_bytes = 0;
    }
    json_t *last = json_array_get(batch->undo, json_array_size(batch->undo) - 1);
    json_object_set_new(json_object_get(last, "each"), id, fields);
    batch->last_undo_bytes += size;
}

static bool edit_one(struct request *r, struct batch *batch, const char *id,
                     const struct photo_edit *edit, struct err *e) {
    struct photo_view view;
    if (!photos_find(r->db, id, r->caller.viewer.user_key, &view, e))
        return allow_missing(false, e);
    if (json_object_get(batch->seen, id)) return true;
    json_object_set_new(batch->seen, id, json_true());

    struct owner_edits before = owner_edits_of(&view.current.photo);
    if (!edit_apply(r->db, &view.current, edit, e)) {
        if (e->code != ERR_CONFLICT) return false;
        json_array_append_new(batch->skipped,
                              json_pack("{ss ss}", "photoId", id, "message", e->text));
        return true;
    }
    batch->count++;
    struct owner_edits after = owner_edits_of(&view.current.photo);
    json_t *fields = edits_undo_json(edit, &before, &after);
    if (json_object_size(fields) > 0) add_undo(batch, id, json_incref(fields));
    json_decref(fields);
    return true;
}

static bool edit_alike(struct request *r, struct batch *batch, struct err *e) {
    json_t *set = json_object_get(r->body, "set");
    json_t *ids = NULL;
    struct photo_edit edit;
    if (json_object_size(set) == 0) {
        return fail(e, ERR_INVALID,
                    "The action edit needs \"set\", an object with the fields to change.");
    }
    bool ok = photo_edit_parse(r, set, &edit, e) && body_needs_ids(r, "photoIds", &ids, e);
    for (size_t i = 0; ok && i < json_array_size(ids); i++)
        ok = edit_one(r, batch, json_string_value(json_array_get(ids, i)), &edit, e);
    return ok;
}

static bool edit_each(struct request *r, struct batch *batch, struct err *e) {
    json_t *each = json_object_get(r->body, "each");
    if (json_object_get(r->body, "set") || json_object_get(r->body, "photoIds"))
        return fail(e, ERR_INVALID, "Give either \"each\", or \"photoIds\" and \"set\".");
    if (!json_is_object(each) || json_object_size(each) > PAGE_MAX)
        return fail(e, ERR_INVALID, "\"each\" must be an object with up to %d ids.", PAGE_MAX);

    const char *id = NULL;
    json_t *set = NULL;
    json_object_foreach (each, id, set) {
        struct photo_edit edit;
        if (!json_is_object(set))
            return fail(e, ERR_INVALID, "Each id in \"each\" needs an object with its fields.");
        if (!photo_edit_parse(r, set, &edit, e) || !edit_one(r, batch, id, &edit, e)) return false;
    }
    return true;
}

bool reply_batch_edit(struct request *r, struct err *e) {
    struct batch batch = {.seen = json_object(), .skipped = json_array(), .undo = json_array()};
    bool ok = json_object_get(r->body, "each") ? edit_each(r, &batch, e) : edit_alike(r, &batch, e);
    ok = ok && reply_data(r, 200,
                          json_pack("{sI s[] sO sO}", "count", batch.count, "held", "skipped",
                                    batch.skipped, "undo", batch.undo));
    json_decref(batch.seen);
    json_decref(batch.skipped);
    json_decref(batch.undo);
    return ok;
}
