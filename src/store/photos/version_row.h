/* The columns of a version and its photo, as tables from which the SELECT list, the code that reads
 * a row and the UPDATE statements all follow. Private to store/.
 *
 * A row of a table is X(column, type, member of struct version). To store a new field, add its row
 * to the table of the function that should save it. The tables are macros because QUERY takes only
 * literal SQL. version_row.c and the end of this file define how each type is read and saved. */
#pragma once

#include "model/version.h"
#include "store/db/query.h"

/* clang-format off */

/* What the rules of access and a thumbnail's URL depend on. A request for a thumbnail reads only
 * these. This table and the next hold SQL expressions over `photos p` and `versions v`. */
#define ACCESS_COLUMNS(X) \
    X("p.key",        INT,  photo.key) \
    X("p.id",         TEXT, photo.id) \
    X("p.owner_key",  INT,  photo.owner_key) \
    X("p.deleted_ms", INT,  photo.deleted_ms) \
    X("p.guest_key",  INT,  photo.guest.key) \
    X("(SELECT id FROM users WHERE key = p.owner_key)", TEXT, photo.owner_id) \
    X("p.edited_rotation", INT, photo.edited.rotation) \
    X("v.kind",       ENUM, picture.kind, kind_names) \
    X("v.key",        INT,  key) \
    X("v.number",     INT,  number) \
    X("v.status",     ENUM, status, status_names) \
    X("v.sha256",     TEXT, sha256) \
    X("v.revision",   INT,  revision)

/* What is set at the insert, saved by a statement of its own, or derived from other tables. */
#define OTHER_COLUMNS(X) \
    X("p.current_number",    INT,  photo.current_number) \
    X("p.deleted_steady",    INT,  photo.deleted_running_ms) \
    X("p.created_ms",        INT,  photo.created_ms) \
    X("p.updated_ms",        INT,  photo.updated_ms) \
    X("p.guest_name",        TEXT, photo.guest.name) \
    X("p.parent_key",        INT,  photo.parent_key) \
    X("p.role",              ENUM, photo.role, photo_role_names) \
    X("p.pairing",           ENUM, photo.pairing, pairing_names) \
    X("(SELECT name FROM users WHERE key = p.owner_key)", TEXT, photo.owner_name) \
    X("iif(p.parent_key, (SELECT id FROM photos WHERE key = p.parent_key), NULL)", \
                             TEXT, photo.parent_id) \
    X("v.upload_id",         TEXT, upload_id) \
    X("v.door",              TEXT, source) \
    X("v.filename",          TEXT, filename) \
    X("v.file_time_ms",      TIME, file_time_ms) \
    X("v.correlation_id",    TEXT, correlation_id) \
    X("v.created_ms",        INT,  created_ms) \
    X("v.declared_sha256",   TEXT, declared_sha256) \
    X("v.tus_metadata",      TEXT, tus_metadata) \
    X("v.commits_on_signal", INT,  commits_on_signal) \
    X("v.size_bytes",        INT,  size_bytes) \
    X("(SELECT verdict = 'clean' FROM scans WHERE version_key = v.key ORDER BY key DESC)", \
                             INT,  is_clean)

/* The columns of `versions` that change as an upload goes through the pipeline: versions_save. */
#define STATE_COLUMNS(X) \
    X("reason",               ENUM,       reason, reason_names) \
    X("detail",               TEXT,       detail) \
    X("duplicate_of",         TEXT,       duplicate_of) \
    X("storage_key",          TEXT,       storage_key) \
    X("declared_type",        TEXT,       declared_type) \
    X("received_bytes",       INT,        received_bytes) \
    X("active_steady",        INT,        active_steady_ms) \
    X("content_type",         CHARS,      picture.content_type) \
    X("width",                NONZERO,    picture.upright.width) \
    X("height",               NONZERO,    picture.upright.height) \
    X("taken_time",           DATE,       picture.taken) \
    X("lesser_time",          DATE,       picture.lesser_time) \
    X("duration_ms",          NONZERO,    picture.duration_ms) \
    X("content_id",           CHARS,      picture.content_id)

/* The columns of `versions` that hold the file's metadata: versions_save_metadata. */
#define METADATA_COLUMNS(X) \
    X("kind",             ENUM,      picture.kind, kind_names) \
    X("is_screenshot",    INT,       description.is_screenshot) \
    X("text_hint",        ENUM,      picture.text_hint, text_hint_names) \
    X("frames",           NONZERO,   picture.frames) \
    X("thumb_hash",       BYTES,     picture.thumb_hash) \
    X("exposure_seconds", REAL,      description.exposure.seconds) \
    X("f_number",         REAL,      description.exposure.f_number) \
    X("iso",              REAL,      description.exposure.iso) \
    X("focal_length_mm",  REAL,      description.exposure.focal_length_mm) \
    X("latitude",         LATITUDE,  description.place) \
    X("longitude",        LONGITUDE, description.place) \
    X("playback",         ENUM,      description.clip.playback, playback_names) \
    X("clip_offset",      NONZERO,   description.clip.offset) \
    X("clip_bytes",       NONZERO,   description.clip.size_bytes) \
    X("orientation",      NONZERO,   description.orientation) \
    X("camera",           TEXT,      description.camera) \
    X("lens",             TEXT,      description.lens) \
    X("file_title",       TEXT,      description.title) \
    X("file_caption",     TEXT,      description.caption) \
    X("file_tags",        TEXT,      description.tags) \
    X("file_people",      TEXT,      description.people) \
    X("file_rating",      OPTIONAL,  description.rating)

/* The columns of `photos` that hold what its sidecars say: store/photos/sidecars.c. */
#define SIDECAR_COLUMNS(X) \
    X("sidecar_title",     TEXT,            photo.sidecar.title) \
    X("sidecar_caption",   TEXT,            photo.sidecar.caption) \
    X("sidecar_tags",      TEXT,            photo.sidecar.tags) \
    X("sidecar_people",    TEXT,            photo.sidecar.people) \
    X("sidecar_rating",    OPTIONAL,        photo.sidecar.rating) \
    X("sidecar_archived",  OPTIONAL,        photo.sidecar.archived) \
    X("sidecar_time",      DATE,            photo.sidecar_time) \
    X("sidecar_latitude",  LAYER_LATITUDE,  photo.sidecar) \
    X("sidecar_longitude", LAYER_LONGITUDE, photo.sidecar)

/* The columns of `photos` that its owner, or an admin, edits: photos_save_edits. An edit must also keep
 * its photo from being stacked, and go along in exports and restores. docs/internals/extending.md
 * lists the places. */
#define EDIT_COLUMNS(X) \
    X("caption",               TEXT,       photo.edited.caption) \
    X("edited_title",          TEXT,       photo.edited.title) \
    X("edited_tags",           TEXT,       photo.edited.tags) \
    X("edited_people",         TEXT,       photo.edited.people) \
    X("edited_rating",         OPTIONAL,   photo.edited.rating) \
    X("edited_archived",       OPTIONAL,   photo.edited.archived) \
    X("edited_latitude",       LAYER_LATITUDE,  photo.edited) \
    X("edited_longitude",      LAYER_LONGITUDE, photo.edited) \
    X("edited_rotation",       NONZERO,    photo.edited.rotation) \
    X("edited_time",           DATE,       photo.edited_time) \
    X("is_favourite",          INT,        photo.is_favourite) \
    X("is_held",               INT,        photo.is_held)

/* The columns of `photos` that dates_work_out derives from the others. They are saved with every
 * change of the photo or its current version. */
#define DATE_COLUMNS(X) \
    X("sort_ms",      INT,     photo.sort_ms) \
    X("sort_time",    DATE,    photo.date.time) \
    X("date_source",  ENUM,    photo.date.source, date_source_names) \
    X("zone_source",  ENUM,    photo.date.zone_source, zone_source_names) \
    X("instant_ms",   INT,     photo.date.instant_ms) \
    X("zone_minutes", INT,     photo.date.zone_minutes)

/* clang-format on */

/* The SELECT lists. Each starts with a NULL, so that every real column can bring its own comma. */
#define AS_SELECTED(column, ...) ", " column
#define AS_SELECTED_FROM_V(column, ...) ", v." column
#define AS_SELECTED_FROM_P(column, ...) ", p." column
#define VERSION_ACCESS_COLUMNS "NULL" ACCESS_COLUMNS(AS_SELECTED)
#define VERSION_COLUMNS \
    VERSION_ACCESS_COLUMNS OTHER_COLUMNS(AS_SELECTED) STATE_COLUMNS(AS_SELECTED_FROM_V) \
        METADATA_COLUMNS(AS_SELECTED_FROM_V) SIDECAR_COLUMNS(AS_SELECTED_FROM_P) \
            EDIT_COLUMNS(AS_SELECTED_FROM_P) DATE_COLUMNS(AS_SELECTED_FROM_P)

#define SELECT_VERSION \
    "SELECT " VERSION_COLUMNS " FROM versions v CROSS JOIN photos p ON p.key = v.photo_key"

#define NO_SUCH_PHOTO "There is no photo with that id."

extern const char *const photo_role_names[3];
extern const char *const pairing_names[PAIRING_REREAD + 1];

/* Read VERSION_COLUMNS, or VERSION_ACCESS_COLUMNS, from the query's current row. */
void col_version(struct query *q, struct version *v);
void col_version_access(struct query *q, struct version *v);

struct optional_int col_optional(struct query *q);
struct taken_time col_date(struct query *q);

/* Reads up to list->most rows of VERSION_COLUMNS, and closes the query. */
MUST_USE bool read_versions(struct query q, struct version_list *list, struct err *e);

/* For an UPDATE: TABLE(AS_ASSIGNMENT) gives ", column = ?" for each row, and TABLE(AS_ARGUMENT)
 * gives the matching values of the version named `v`, each followed by a comma. */
#define AS_ASSIGNMENT(column, ...) ", " column " = ?"
#define AS_PARAMETER(...) ", ?"
#define AS_ARGUMENT(column, type, ...) SAVE_##type(v->__VA_ARGS__),

/* NONZERO and REAL store 0 as NULL. TEXT is a pointer, which may be NULL, and CHARS is an array,
 * which is stored as NULL when it is empty. DATE is the text of date_format. A place takes two
 * columns. A new type needs a SAVE_ macro here, and a READ_ macro in version_row.c. */
#define SAVE_INT(number) INT(number)
#define SAVE_NONZERO(number) INT_IF((number) != 0, number)
#define SAVE_REAL(number) REAL_IF((number) != 0, number)
#define SAVE_OPTIONAL(number) INT_IF((number).is_set, (number).value)
#define SAVE_TEXT(text) TEXT(text)
#define SAVE_CHARS(array) TEXT(*(array) ? (array) : NULL)
#define SAVE_ENUM(value, names) TEXT((names)[value])
#define SAVE_BYTES(field) BLOB((field).bytes, (field).size)
#define SAVE_DATE(time) \
    TEXT((time).known ? arena_text(db_arena(db), date_format(&(time)).text) : NULL)
#define SAVE_LATITUDE(place) REAL_IF(place_is_known(place), (place).latitude)
#define SAVE_LONGITUDE(place) REAL_IF(place_is_known(place), (place).longitude)
#define SAVE_LAYER_LATITUDE(layer) REAL_IF((layer).has_place, (layer).place.latitude)
#define SAVE_LAYER_LONGITUDE(layer) REAL_IF((layer).has_place, (layer).place.longitude)

/* The order of the edits of one sidecar, each of which is a companion of its own. */
#define LAST_RECEIVED_FIRST "v.active_steady DESC, p.key DESC"

/* SQLite uses a partial index only if the query repeats the index's condition word for word. */
#define IS_UNFINISHED "v.status IN ('uploading', 'transferred', 'scanning', 'scanned')"
