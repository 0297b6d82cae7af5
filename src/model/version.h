/* A photo is a row of versions, of which one is current. Each upload is a version. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"
#include "model/failure.h"
#include "model/path.h"
#include "model/picture.h"
#include "model/share.h"
#include "model/status.h"

#define FILENAME_MAX_BYTES 1024
#define TIME_UNKNOWN INT64_MIN
#define ANY_OWNER (-1)
#define SOURCE_SIGNED_PUT "POST /uploads"

/* Why a photo is tucked under another. A copy is a guest's upload of bytes that the owner has. */
enum photo_role { ROLE_NONE, ROLE_COPY, ROLE_COMPANION };

/* Where a photo stands with the pairing of companions. */
enum pairing {
    PAIRING_OPEN,
    PAIRING_DETACHED,  /* its owner has made it a photo of its own, for good */
    PAIRING_ORPHANED,  /* a sidecar that is in the trash because its picture is deleted */
    PAIRING_UNCHECKED, /* paired by name alone; see app/photos/pair_recheck.h */
    PAIRING_REREAD,    /* the same, and sent to the renderer for its capture time */
};

struct photo {
    int64_t key;
    const char *id;
    int64_t owner_key;
    const char *owner_id;
    int64_t current_number;
    int64_t sort_ms;
    int64_t deleted_ms;         /* 0 unless it is in the trash */
    int64_t deleted_running_ms; /* the same moment, by db_running_ms */
    int64_t created_ms;
    int64_t updated_ms;

    const char *owner_name;
    struct guest guest; /* who sent it; the name outlives the link, and the key does not */
    bool is_held;
    int64_t parent_key; /* 0 unless it is tucked under another */
    const char *parent_id;
    enum photo_role role;
    enum pairing pairing;

    /* The owner's edits, which no render and no replacement touches. */
    const char *caption; /* NULL: the file's */
    struct taken_time edited_time;
    bool is_favourite;
};

struct version {
    struct photo photo;
    int64_t key; /* 0 until it is stored */
    const char *upload_id;
    int64_t number;

    enum status status;
    enum reason reason;
    const char *detail;       /* more about the reason, or NULL */
    const char *duplicate_of; /* a photo's id, or NULL */

    const char *source;
    const char *filename;
    int64_t file_time_ms; /* the file's own time as the client gave it, or TIME_UNKNOWN */
    const char *correlation_id;
    int64_t created_ms;

    const char *declared_type; /* what the client promised; either may be NULL */
    const char *declared_sha256;
    const char *tus_metadata; /* as it was sent, or NULL */
    bool commits_on_signal;
    int64_t received_bytes;
    int64_t active_steady_ms; /* when it was reserved, or bytes last came */

    int64_t size_bytes;
    const char *sha256;      /* by the server's own hash; NULL until all bytes are there */
    const char *storage_key; /* where the bytes are; NULL once they are gone */
    bool is_clean;           /* its latest scan passed it */

    const char *last_event_id; /* if it has had one in this step; not stored */

    struct picture picture;
    int64_t revision; /* of its thumbnails; 0 if it has none */

    /* From its struct description, which is too big for a list. Unknown texts are NULL. */
    struct exposure exposure;
    struct place place;
    const char *camera;
    const char *lens;
    const char *file_caption;
};

/* A photo as its owner sees it. */
struct photo_view {
    struct version current;
    struct {
        const char *upload_id; /* NULL if no newer version is on its way */
        enum status status;
        enum reason reason;
    } pending;
};

/* What a stored file must be. */
struct blob {
    const char *key;
    int64_t size_bytes;
    const char *sha256;
};

static inline struct blob blob_of_version(const struct version *v) {
    return (struct blob){v->storage_key, v->size_bytes, v->sha256};
}

/* Nothing reads a file, to decode it or to serve it, before the scanner has passed it. */
static inline bool version_may_be_read(const struct version *v) {
    return v->is_clean && v->status != STATUS_BLOCKED && v->reason != REASON_PAYLOAD_MISSING &&
           text_after(v->storage_key, "originals/");
}

/* Sent through a link that still exists. A replacement of such a photo is its owner's. */
static inline bool version_is_guests(const struct version *v) {
    return v->photo.guest.key && v->number <= 1;
}

/* By WebDAV, an import or a watched folder. */
static inline bool version_came_by_path(const struct version *v) {
    return text_index(v->source, path_source_names, SOURCE_COUNT) >= 0;
}

static inline const struct taken_time *version_taken(const struct version *v) {
    return v->photo.edited_time.known ? &v->photo.edited_time : &v->picture.taken;
}

/* When it was taken, by the camera's wall clock; else the file's own time; else the upload's. */
static inline int64_t version_sort_ms(const struct version *v) {
    if (version_taken(v)->known) return version_taken(v)->wall_s * 1000;
    return v->file_time_ms != TIME_UNKNOWN ? v->file_time_ms : v->photo.created_ms;
}

struct version_list {
    size_t most;
    struct version *items;
    size_t count;
};
