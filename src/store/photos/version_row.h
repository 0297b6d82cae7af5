/* How a version is read, with its photo. Private to store/. */
#pragma once

#include "model/version.h"
#include "store/db/query.h"

/* For a query that joins `versions v` and `photos p`. */
#define VERSION_COLUMNS \
    "p.key, p.id, p.owner_key, (SELECT id FROM users WHERE key = p.owner_key), p.current_number," \
    " p.sort_ms, p.deleted_ms, p.deleted_steady, p.created_ms, p.updated_ms," \
    " (SELECT name FROM users WHERE key = p.owner_key), p.guest_key, p.guest_name, p.is_held," \
    " p.parent_key, iif(p.parent_key, (SELECT id FROM photos WHERE key = p.parent_key), NULL)," \
    " p.role, p.pairing, p.caption, p.edited_wall_s, p.edited_offset_minutes, p.is_favourite," \
    " v.key, v.upload_id, v.number, v.status, v.reason, v.detail, v.duplicate_of," \
    " v.door, v.filename, v.file_time_ms, v.correlation_id, v.created_ms," \
    " v.declared_type, v.declared_sha256, v.tus_metadata, v.commits_on_signal," \
    " v.received_bytes, v.active_steady, v.size_bytes, v.sha256, v.storage_key," \
    " (SELECT verdict = 'clean' FROM scans WHERE version_key = v.key ORDER BY key DESC)," \
    " v.content_type, v.width, v.height, v.taken_wall_s, v.taken_offset_minutes," \
    " v.kind, v.frames, v.duration_ms, v.thumb_hash, v.content_id, v.revision," \
    " v.exposure_seconds, v.f_number, v.iso, v.focal_length_mm, v.latitude, v.longitude," \
    " v.camera, v.lens, v.file_caption"

#define SELECT_VERSION \
    "SELECT " VERSION_COLUMNS " FROM versions v CROSS JOIN photos p ON p.key = v.photo_key"

#define NO_SUCH_PHOTO "There is no photo with that id."

extern const char *const photo_role_names[3];
extern const char *const pairing_names[PAIRING_REREAD + 1];

void col_version(struct query *q, struct version *v);

/* Up to list->most of them. It closes the query. */
MUST_USE bool read_versions(struct query q, struct version_list *list, struct err *e);
