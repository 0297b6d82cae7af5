#include "store/photos/version_row.h"

const char *const photo_role_names[3] = {[ROLE_COPY] = "copy", [ROLE_COMPANION] = "companion"};
const char *const pairing_names[PAIRING_REREAD + 1] = {NULL, "detached", "orphaned", "unchecked",
                                                       "reread"};

struct optional_int col_optional(struct query *q) {
    bool is_set = !col_is_null(q);
    return (struct optional_int){is_set, (int32_t)col_int(q)};
}

struct taken_time col_date(struct query *q) {
    struct time_text stored;
    struct taken_time time;
    stored.text[col_blob(q, stored.text, sizeof stored.text - 1)] = '\0';
    return *stored.text && date_parse(stored.text, &time) ? time : (struct taken_time){0};
}

/* How each type of column in version_row.h is read. NULL becomes 0, or an empty array. */
#define READ_INT(number) number = (__typeof__(number))col_int(q)
#define READ_NONZERO READ_INT
#define READ_TIME(ms) ms = col_int_or(q, TIME_UNKNOWN)
#define READ_REAL(number) number = col_real(q)
#define READ_OPTIONAL(number) number = col_optional(q)
#define READ_TEXT(text) text = col_text(q)
#define READ_CHARS(array) array[col_blob(q, array, sizeof(array) - 1)] = '\0'
#define READ_ENUM(value, names) value = COL_NAME(q, names)
#define READ_BYTES(field) (field).size = (uint8_t)col_blob(q, (field).bytes, sizeof(field).bytes)
#define READ_DATE(time) time = col_date(q)
#define READ_LATITUDE(place) READ_REAL((place).latitude)
#define READ_LONGITUDE(place) READ_REAL((place).longitude)
#define READ_LAYER_LATITUDE(layer) (layer).has_place = !col_is_null(q), READ_LATITUDE((layer).place)
#define READ_LAYER_LONGITUDE(layer) READ_LONGITUDE((layer).place)

#define AS_READ(column, type, ...) READ_##type(v->__VA_ARGS__);

void col_version_access(struct query *q, struct version *v) {
    q->column++; /* the NULL that starts the list */
    ACCESS_COLUMNS(AS_READ)
}

void col_version(struct query *q, struct version *v) {
    col_version_access(q, v);
    OTHER_COLUMNS(AS_READ)
    STATE_COLUMNS(AS_READ)
    METADATA_COLUMNS(AS_READ)
    SIDECAR_COLUMNS(AS_READ)
    EDIT_COLUMNS(AS_READ)
    DATE_COLUMNS(AS_READ)
    v->last_event_id = NULL;
}

bool read_versions(struct query q, struct version_list *list, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(q.db), struct version, list->most);
    for (list->count = 0; list->count < list->most && query_next(&q); list->count++) {
        col_version(&q, &list->items[list->count]);
    }
    return query_close(&q, e);
}
