/* Photos and their versions. Each upload is a version, and a photo has one current version.
 * store/photos/version_row.h maps these structs to their columns. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"
#include "model/annotations.h"
#include "model/dates/photo_date.h"
#include "model/failure.h"
#include "model/path.h"
#include "model/picture.h"
#include "model/recipe.h"
#include "model/share.h"
#include "model/status.h"

#define FILENAME_MAX_BYTES 1024
#define TIME_UNKNOWN INT64_MIN
#define ANY_OWNER (-1)
#define SOURCE_SIGNED_PUT "POST /uploads"

/* Why a photo is stacked under another, and so has no tile of its own. A copy is a guest's upload
 * of a file that the owner already has. For companions, see app/photos/companions.h. */
enum photo_role { ROLE_NONE, ROLE_COPY, ROLE_COMPANION };

/* Whether a photo may still be paired as a companion. PAIRING_OPEN, the usual state, says yes. */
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
    struct photo_date date;
    int64_t sort_ms;            /* that date's wall clock, by which lists are ordered */
    int64_t deleted_ms;         /* 0 unless it is in the trash */
    int64_t deleted_running_ms; /* the same moment, by db_running_ms */
    int64_t created_ms;
    int64_t updated_ms;

    const char *owner_name;
    struct guest guest; /* who sent it; once the link is deleted, only the name is left */
    bool is_held;       /* under an admin's legal hold, so it cannot be purged */
    int64_t parent_key; /* 0 unless it is stacked under another */
    const char *parent_id;
    enum photo_role role;
    enum pairing pairing;

    struct annotations sidecar; /* what its sidecars say; see store/photos/sidecars.h */

    /* The owner's edits. They outlast a new render and a replacement of the file. */
    struct annotations edited;
    struct taken_time edited_time;
    bool is_favourite;

    struct taken_time sidecar_time;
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

    const char *source; /* how it arrived: a route, or one of path_source_names */
    const char *filename;
    int64_t file_time_ms; /* the file's own time as the client gave it, or TIME_UNKNOWN */
    const char *correlation_id;
    int64_t created_ms;

    const char *declared_type; /* as the client announced them; either may be NULL */
    const char *declared_sha256;
    const char *tus_metadata; /* as it was sent, or NULL */
    bool commits_on_signal;   /* a storage signal commits it, without a call to finalize */
    int64_t received_bytes;
    int64_t active_steady_ms; /* when it was reserved, or last received bytes */

    int64_t size_bytes;
    const char *sha256;      /* by the server's own hash; NULL until all bytes are there */
    const char *storage_key; /* where the bytes are; NULL once they are gone */
    bool is_clean;           /* its latest scan passed it */

    const char *last_event_id; /* the event that this step last appended for it; not stored */

    struct picture picture;
    struct stored_description description;
    int64_t revision; /* the TRANSFORM_REVISION of its thumbnails; 0 if it has none */
};
_Static_assert(sizeof(struct version) < KIB, "lists hold thousands, so keep large members out");

/* A photo with its current version, and the state of a replacement that is not current yet. */
struct photo_view {
    struct version current;
    struct {
        const char *upload_id; /* NULL if there is no such replacement */
        enum status status;
        enum reason reason;
    } pending;
};

/* A stored file: where it is, and the size and hash that it must have. */
struct blob {
    const char *key;
    int64_t size_bytes;
    const char *sha256;
};

/* One thumbnail of a photo's current version. */
struct stored_thumbnail {
    struct version version; /* only the ACCESS_COLUMNS of store/photos/version_row.h are set */
    struct blob blob;       /* its key is NULL if the version has no such thumbnail */
};

static inline struct blob blob_of_version(const struct version *v) {
    return (struct blob){v->storage_key, v->size_bytes, v->sha256};
}

/* Nothing reads a file, to decode it or to serve it, before the scanner has passed it. */
static inline bool version_may_be_read(const struct version *v) {
    return v->is_clean && v->status != STATUS_BLOCKED && v->reason != REASON_PAYLOAD_MISSING &&
           text_after(v->storage_key, "originals/");
}

/* A version that was blocked as malware keeps its thumbnails, but they are no longer served. */
static inline bool version_shows_thumbnails(const struct version *v) {
    return v->revision > 0 && v->status != STATUS_BLOCKED && !status_is_final(v->status);
}

/* Whether a guest sent it, through a link that still exists. Later versions of a guest's photo
 * always come from the owner. */
static inline bool version_is_from_guest(const struct version *v) {
    return v->photo.guest.key && v->number <= 1;
}

/* Whether it came by WebDAV, an import or the watched folder. */
static inline bool version_came_by_path(const struct version *v) {
    return text_index(v->source, path_source_names, SOURCE_COUNT) >= 0;
}

static inline struct annotations version_unedited_annotations(const struct version *v) {
    return annotations_over(v->photo.sidecar, annotations_of_file(&v->description));
}

/* What the photo shows: its owner's edits over its sidecars' values over the file's own. */
static inline struct annotations version_annotations(const struct version *v) {
    return annotations_over(v->photo.edited, version_unedited_annotations(v));
}

static inline struct place version_place(const struct version *v) {
    return version_annotations(v).place;
}

struct version_list {
    size_t most; /* set by the caller: how many to read */
    struct version *items;
    size_t count;
};
