#include "cmd/import/sidecar.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/date.h"
#include "model/path.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define EARLIEST_S (-62135596800LL) /* the years 1 to 9999 */
#define LATEST_S (PATH_TIME_MAX_MS / SECOND_MS)
#define TEXT_MAX_BYTES (16 * KIB) /* more than the library keeps of any */
#define ALBUMS_MAX 200

struct parser {
    struct arena *arena;
    struct sidecar *sidecar;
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

static void read_takeout(struct parser *p, json_t *json) {
    struct sidecar *s = p->sidecar;
    json_t *taken = json_object_get(json, "photoTakenTime");
    json_t *album = json_object_get(json, "albumData"); /* as older Takeouts have it */
    s->is_about_photo = taken || json_object_get(json, "imageViews");
    s->title = text_in(p, album ? album : json, "title");
    s->caption = text_in(p, json, "description");
    if (s->caption && !*s->caption) s->caption = NULL;
    s->is_favourite = switch_in(p, json, "favorited");
    s->is_trashed = switch_in(p, json, "trashed");

    int64_t seconds = 0;
    if (taken && !seconds_of(json_object_get(taken, "timestamp"), &seconds)) {
        note_flaw(p, "photoTakenTime");
    } else if (seconds != 0) {
        s->time_ms = seconds * SECOND_MS;
        s->taken_at = arena_text(p->arena, clock_rfc3339(s->time_ms).text);
    }
}

static const char *date_in(struct parser *p, json_t *json, const char *name, int64_t *ms) {
    struct taken_time time;
    const char *text = text_in(p, json, name);
    if (!text) return NULL;
    if (!date_parse(text, &time)) {
        note_flaw(p, name);
        return NULL;
    }
    *ms = time.wall_s * SECOND_MS;
    return text;
}

static void read_ours(struct parser *p, json_t *json) {
    struct sidecar *s = p->sidecar;
    s->is_about_photo = s->is_ours = true;
    s->title = text_in(p, json, "filename");
    s->caption = text_in(p, json, "caption");
    s->is_favourite = switch_in(p, json, "favourite");
    s->taken_at = date_in(p, json, "takenAt", &s->time_ms);
    date_in(p, json, "sortAt", &s->time_ms);

    json_t *albums = json_object_get(json, "albums");
    if (albums && !json_is_array(albums)) note_flaw(p, "albums");
    size_t most = SMALLER(json_array_size(albums), ALBUMS_MAX);
    const char **next = s->albums = ARENA_ARRAY(p->arena, const char *, most + 1);
    for (size_t i = 0; i < most; i++) {
        const char *title = text_of(p, json_array_get(albums, i), "albums");
        if (title) *next++ = title;
    }
    if (most < json_array_size(albums)) s->flaw = "only its first 200 albums were used";
}

struct sidecar *sidecar_parse(struct arena *a, const char *bytes, size_t size) {
    struct parser p = {a, ARENA_NEW(a, struct sidecar)};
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
    return p.sidecar;
}
