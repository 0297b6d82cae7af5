#include "cmd/import/sidecar.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/path.h"
#include "model/picture.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define EARLIEST_S (-62135596800LL) /* the years 1 to 9999 */
#define LATEST_S (PATH_TIME_MAX_MS / SECOND_MS)
#define TEXT_MAX_BYTES (16 * KIB) /* more than the library keeps of any */
#define ALBUMS_MAX 10000
#define ALBUM_DETAILS_MAX_BYTES (128 * KIB) /* half of what the server takes in a request */

struct parser {
    struct arena *arena;
    struct sidecar *sidecar;
    json_t *values;
    json_t *edits;
};

static void note_flaw(struct parser *p, const char *name) {
    p->sidecar->flaw = arena_printf(p->arena, "its \"%s\" cannot be read, and was not used", name);
}

static const char *text_of(struct parser *p, json_t *value, const char *name) {
    const char *text = json_string_value(value);
    if (text) return arena_copy(p->arena, text, strnlen(text, TEXT_MAX_BYTES));
    if (value && !json_is_null(value)) note_flaw(p, name);
    return NULL;
}

static const char *text_in(struct parser *p, json_t *object, const char *name) {
    return text_of(p, json_object_get(object, name), name);
}

static bool switch_in(struct parser *p, json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    if (value && !json_is_null(value) && !json_is_boolean(value)) note_flaw(p, name);
    return json_is_true(value);
}

static bool seconds_of(json_t *value, int64_t *seconds) {
    const char *text = json_string_value(value);
    char *end = NULL;
    *seconds = text ? strtoll(text, &end, 10) : json_integer_value(value);
    return (text ? end != text && !*end : json_is_integer(value)) && *seconds >= EARLIEST_S &&
           *seconds <= LATEST_S;
}

static bool is_text(json_t *value) {
    return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool is_texts(json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!is_text(json_array_get(value, i))) return false;
    }
    return json_is_array(value);
}

static bool is_switch(json_t *value) {
    return json_is_boolean(value);
}

static bool is_rating(json_t *value) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= 5;
}

static bool is_rotation(json_t *value) {
    json_int_t degrees = json_integer_value(value);
    return json_is_integer(value) && degrees >= 0 && degrees < 360 && degrees % 90 == 0;
}

static bool place_of(json_t *value, struct place *place) {
    return json_unpack(value, "{sF sF}", "latitude", &place->latitude, "longitude",
                       &place->longitude) == 0 &&
           place_is_valid(*place);
}

static bool is_place(json_t *value) {
    return place_of(value, &(struct place){0});
}

/* Only as much of a value is sent on as the library could keep, and of a place only its position.
 */
static json_t *trimmed(json_t *value) {
    struct place place;
    if (place_of(value, &place))
        return json_pack("{sf sf}", "latitude", place.latitude, "longitude", place.longitude);
    if (!json_is_string(value)) return json_incref(value);
    const char *text = json_string_value(value);
    size_t length = strnlen(text, TEXT_MAX_BYTES);
    while ((text[length] & 0xc0) == 0x80) length--;
    return json_stringn(text, length);
}

/* Copies a field to `to` under the API's name, if it is there and can be read. */
static void take(struct parser *p, json_t *from, const char *name, bool (*is_valid)(json_t *),
                 json_t *to, const char *api_name) {
    json_t *value = json_object_get(from, name);
    if (!value || json_is_null(value)) return;
    if (is_valid(value)) {
        json_object_set_new(to, api_name, trimmed(value));
    } else {
        note_flaw(p, name);
    }
}

/* geoData is the place that Google Photos shows, and geoDataExif the one that the file had. Takeout
 * writes 0, 0 for none. */
static void read_takeout_place(struct parser *p, json_t *json) {
    static const char *const weakest_first[] = {"geoDataExif", "geoData"};
    for (size_t i = 0; i < COUNT(weakest_first); i++) {
        struct place place;
        json_t *value = json_object_get(json, weakest_first[i]);
        bool is_none = (json_is_object(value) && json_object_size(value) == 0) ||
                       (place_of(value, &place) && !place_is_known(place));
        if (!is_none) take(p, json, weakest_first[i], is_place, p->values, "place");
    }
}

static void read_takeout_people(struct parser *p, json_t *json) {
    json_t *people = json_object_get(json, "people");
    json_t *names = json_array();
    if (people && !json_is_array(people) && !json_is_null(people)) note_flaw(p, "people");
    for (size_t i = 0; i < json_array_size(people); i++) {
        json_t *name = json_object_get(json_array_get(people, i), "name");
        if (!is_text(name)) {
            note_flaw(p, "people");
        } else if (json_string_length(name) > 0) {
            json_array_append_new(names, trimmed(name));
        }
    }
    if (json_array_size(names) > 0) json_object_set(p->values, "people", names);
    json_decref(names);
}

static void read_takeout(struct parser *p, json_t *json) {
    struct sidecar *s = p->sidecar;
    json_t *taken = json_object_get(json, "photoTakenTime");
    json_t *album = json_object_get(json, "albumData"); /* as older Takeouts have it */
    s->is_about_photo = taken || json_object_get(json, "imageViews");
    s->title = text_in(p, album ? album : json, "title");
    s->is_favourite = switch_in(p, json, "favorited");
    s->is_trashed = switch_in(p, json, "trashed");
    s->is_archived = switch_in(p, json, "archived");
    json_object_set_new(p->values, "archived", json_boolean(s->is_archived));
    if (!text_equal(json_string_value(json_object_get(json, "description")), ""))
        take(p, json, "description", is_text, p->values, "caption");
    read_takeout_people(p, json);
    read_takeout_place(p, json);

    int64_t seconds = 0;
    if (taken && !seconds_of(json_object_get(taken, "timestamp"), &seconds)) {
        note_flaw(p, "photoTakenTime");
    } else if (seconds != 0) {
        s->time_ms = seconds * SECOND_MS;
        s->time = date_of_instant(s->time_ms);
    }
}

static struct taken_time date_in(struct parser *p, json_t *json, const char *name,
                                 const char *precision) {
    struct taken_time time;
    const char *text = text_in(p, json, name);
    if (text && date_parse_shown(text, precision, &time)) return time;
    if (text) note_flaw(p, name);
    return (struct taken_time){0};
}

/* Older exports do not say which fields were edited. Their captions and dates count as edits. */
static bool was_edited(json_t *json, const char *name) {
    json_t *names = json_object_get(json, "edited");
    if (!names) return text_equal(name, "caption") || text_equal(name, "takenAt");
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (text_equal(json_string_value(json_array_get(names, i)), name)) return true;
    }
    return false;
}

/* A title or a place that the owner has removed is shown as null, and set as an empty value. */
static void read_our_removals(struct parser *p, json_t *json) {
    if (was_edited(json, "title") && json_is_null(json_object_get(json, "title")))
        json_object_set_new(p->edits, "title", json_string(""));
    if (was_edited(json, "place") && json_is_null(json_object_get(json, "place")))
        json_object_set_new(p->edits, "place", json_pack("{si si}", "latitude", 0, "longitude", 0));
}

/* A capture time is left to the file, which has it to the millisecond. */
static void read_our_dates(struct parser *p, json_t *json) {
    struct sidecar *s = p->sidecar;
    struct taken_time taken = date_in(p, json, "takenAt", text_in(p, json, "datePrecision"));
    struct taken_time sorted = date_in(p, json, "sortAt", NULL);
    if (sorted.known) s->time_ms = date_instant_ms(&sorted);
    if (!taken.known) return;
    if (was_edited(json, "takenAt")) {
        json_object_set_new(p->edits, "takenAt", json_string(date_format(&taken).text));
    } else if (!text_equal(text_in(p, json, "dateSource"), "capture")) {
        s->time = taken;
    }
}

/* Releases the object. As text it needs no releasing, and a fraction of the memory. */
static const char *object_as_text(struct arena *a, json_t *object) {
    char *dumped = json_object_size(object) > 0 ? json_dumps(object, JSON_COMPACT) : NULL;
    const char *text = arena_text(a, dumped);
    free(dumped);
    json_decref(object);
    return text;
}

static void read_our_album_details(struct parser *p, json_t *json) {
    json_t *details = json_object_get(json, "albumDetails");
    if (!details) return;
    const char *text = object_as_text(p->arena, json_incref(details));
    if (text && strlen(text) <= ALBUM_DETAILS_MAX_BYTES && !strstr(text, "\\u0000")) {
        p->sidecar->album_details = text;
    } else {
        note_flaw(p, "albumDetails");
    }
}

static void read_our_albums(struct parser *p, json_t *json) {
    json_t *albums = json_object_get(json, "albums");
    if (albums && !json_is_array(albums)) note_flaw(p, "albums");
    for (size_t i = 0; i < SMALLER(json_array_size(albums), ALBUMS_MAX); i++) {
        const char *title = text_of(p, json_array_get(albums, i), "albums");
        if (title) sidecar_add_album(p->arena, p->sidecar, title);
    }
    if (json_array_size(albums) > ALBUMS_MAX) p->sidecar->flaw = "it names too many albums";
}

static struct listed_file *list_file(struct parser *p, const char *name) {
    struct listed_file *file = ARENA_NEW(p->arena, struct listed_file);
    *file = (struct listed_file){arena_text(p->arena, name), .next = p->sidecar->files};
    return p->sidecar->files = file;
}

static void read_our_files(struct parser *p, json_t *json) {
    const char *name = NULL;
    json_t *value = NULL;
    json_t *companions = json_object_get(json, "companions");
    json_t *xmp = json_object_get(json, "xmp");
    json_object_foreach (companions, name, value) {
        list_file(p, name)->filename = text_in(p, json_object_get(json, "companionNames"), name);
    }
    json_object_foreach (xmp, name, value) {
        if (json_is_string(value)) list_file(p, name)->xmp_sha256 = text_of(p, value, "xmp");
    }
}

static void read_ours(struct parser *p, json_t *json) {
    static const struct {
        const char *name;
        bool (*is_valid)(json_t *);
    } fields[] = {{"title", is_text},   {"caption", is_text},  {"tags", is_texts},
                  {"people", is_texts}, {"rating", is_rating}, {"archived", is_switch},
                  {"place", is_place}};
    struct sidecar *s = p->sidecar;
    s->is_about_photo = s->is_ours = true;
    s->title = text_in(p, json, "filename");
    s->is_favourite = switch_in(p, json, "favourite");
    s->keeps_tile = switch_in(p, json, "keepsTile");
    for (size_t i = 0; i < COUNT(fields); i++) {
        const char *name = fields[i].name;
        json_t *value = json_object_get(json, name);
        if (was_edited(json, name)) {
            take(p, json, name, fields[i].is_valid, p->edits, name);
        } else if (!json_is_array(value) || json_array_size(value) > 0) {
            take(p, json, name, fields[i].is_valid, p->values, name);
        }
    }
    take(p, json, "rotation", is_rotation, p->edits, "rotation");
    read_our_removals(p, json);
    read_our_dates(p, json);
    read_our_albums(p, json);
    read_our_album_details(p, json);
    read_our_files(p, json);
}

struct sidecar *sidecar_parse(struct arena *a, const char *bytes, size_t size) {
    struct parser p = {a, ARENA_NEW(a, struct sidecar), json_object(), json_object()};
    size_t skipped = size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *json = json_loadb(bytes + skipped, size - skipped, JSON_ALLOW_NUL, &error);
    if (!json) {
        p.sidecar->problem =
            arena_printf(a, "it is not JSON in UTF-8 (line %d: %s)", error.line, error.text);
    } else if (json_object_get(json, "sleetgarden")) {
        read_ours(&p, json);
    } else if (json_is_object(json)) {
        read_takeout(&p, json);
    } else {
        p.sidecar->problem = "it is not a JSON object";
    }
    json_decref(json);
    p.sidecar->values = object_as_text(a, p.values);
    p.sidecar->edits = object_as_text(a, p.edits);
    return p.sidecar;
}

void sidecar_add_album(struct arena *a, struct sidecar *s, const char *title) {
    struct album_title *album = ARENA_NEW(a, struct album_title);
    *album = (struct album_title){title, s->albums};
    s->albums = album;
}
