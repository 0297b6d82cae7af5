/* WebDAV's PUT and GET. */
#include <stdlib.h>
#include <string.h>

#include "api/core/auth.h"
#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/original_reply.h"
#include "app/accounts/devices.h"
#include "app/ingest/uploads.h"
#include "base/clock.h"
#include "http/fields.h"

#define FILE_TYPE "application/octet-stream"
#define SCAN_TIMEOUT_MS (5 * SECOND_MS)

/* Finder sends a file in chunks, and ends them properly even if the copy is cancelled or fails.
 * Only this header tells whether the file is whole. */
#define FINDER_SIZE "X-Expected-Entity-Length"

struct dav_conditions dav_conditions_of(const struct request *r) {
    return (struct dav_conditions){http_header(r->http, "If-Match"),
                                   http_header(r->http, "If-None-Match")};
}

/* Reads the file's time from X-OC-Mtime, a header of ownCloud's that rclone and others send. A
 * fraction of a second is dropped. */
static bool take_time(struct request *r, struct path_ingest *file, struct err *e) {
    const char *text = http_header(r->http, "X-OC-Mtime");
    if (!text) return true;
    char *end = NULL;
    int64_t seconds = strtoll(text, &end, 10);
    if (end == text || (*end && *end != '.') || seconds < INT32_MIN ||
        seconds > PATH_TIME_MAX_MS / SECOND_MS) {
        return fail(e, ERR_INVALID, "X-OC-Mtime must be the file's time in Unix seconds.");
    }
    path_ingest_date(file, seconds * SECOND_MS);
    reply_header(r, "X-OC-Mtime", "accepted");
    return true;
}

/* Reads OC-Checksum, which looks like "SHA1:hex". An unknown algorithm is ignored, as ownCloud
 * ignores it. */
static void take_checksum(struct request *r, struct upload_stream_plan *plan) {
    char *rest = arena_text(r->arena, http_header(r->http, "OC-Checksum"));
    if (!rest) return;
    text_lower(rest);
    int kind = text_index(strsep(&rest, ":"), digest_names, DIGEST_KIND_COUNT);
    if (kind < 0 || !rest) return;
    plan->checksum = strsep(&rest, " ");
    plan->checksum_kind = (enum digest_kind)kind;
}

bool dav_parse_size(struct request *r, const char *header, int64_t *bytes, struct err *e) {
    const char *text = http_header(r->http, header);
    *bytes = -1;
    return !text || text_to_count(text, bytes) ||
           fail(e, ERR_INVALID, "%s must be the file's size in bytes.", header);
}

static bool check_whole(struct request *r, struct err *e) {
    int64_t expected_bytes = 0;
    int64_t received_bytes = r->upload_stream->blob.size_bytes;
    if (!dav_parse_size(r, FINDER_SIZE, &expected_bytes, e)) return false;
    return expected_bytes < 0 || expected_bytes == received_bytes ||
           fail(e, ERR_INVALID,
                "The file should have %lld bytes (X-Expected-Entity-Length), but %lld arrived. "
                "Nothing was stored. Send it again.",
                (long long)expected_bytes, (long long)received_bytes);
}

bool dav_admit_file(struct request *r, const char *path, struct dav_conditions conditions,
                    struct err *e) {
    struct path parsed;
    if (!dav_check_if(r, e) || !dav_tree_check_put(dav_tree_of(r), path, conditions, &parsed, e))
        return false;

    struct path_ingest *file = REQUEST_STATE(r, struct path_ingest);
    *file = path_ingest_new(r->arena, &r->caller.user, &parsed, &r->cause);
    struct upload_stream_plan *plan =
        upload_stream_plan(r, file->commit.upload.storage_key, r->settings->max_upload_bytes);
    plan->may_be_empty = true;
    plan->wants_checksums = true;
    refuse_past_max_upload(r, &plan->too_large);
    take_checksum(r, plan);
    return take_time(r, file, e);
}

bool handle_dav_admit_put(struct request *r, struct err *e) {
    int64_t expected_bytes = 0;
    if (http_header(r->http, "Content-Range"))
        return fail(e, ERR_INVALID, "Send the whole file, without Content-Range.");
    return dav_admit_file(r, dav_path(r), dav_conditions_of(r), e) &&
           dav_parse_size(r, FINDER_SIZE, &expected_bytes, e) &&
           upload_check_size(r->settings, expected_bytes, e) &&
           limit_to_quota(r, &((struct path_ingest *)r->state)->commit.upload, e);
}

void dav_reply_file_id(struct request *r, const struct path_entry *entry) {
    reply_header(r, "OC-FileId", arena_printf(r->arena, "%lld", (long long)entry->file_id));
}

bool dav_commit_file(struct request *r, struct dav_conditions conditions, struct err *e) {
    struct path_ingest *file = r->state;
    bool is_new = false;
    file->entry.md5 = r->upload_stream->md5.hex;
    file->entry.sha1 = r->upload_stream->sha1.hex;
    if (!dav_check_if(r, e) || !dav_tree_put(dav_tree_of(r), file, conditions, &is_new, e) ||
        !device_note_upload(r->db, r->caller.secret_hash, e)) {
        return false;
    }
    const char *etag = arena_printf(r->arena, "\"%s\"", dav_entry_etag(&file->entry));
    reply_header(r, "ETag", etag);
    reply_header(r, "OC-ETag", etag);
    dav_reply_file_id(r, &file->entry);
    return reply_empty(r, is_new ? 201 : 204);
}

bool handle_dav_commit_put(struct request *r, struct err *e) {
    return check_whole(r, e) && dav_commit_file(r, dav_conditions_of(r), e);
}

static void add_file_headers(struct request *r, const struct path_entry *file) {
    reply_header(r, "Last-Modified", clock_http_date(file->modified_ms).text);
    reply_header(
        r, "Content-Disposition",
        http_disposition(r->arena, "attachment", name_for_photo(r->arena, file->path.name)));
}

/* HEAD reveals no more than a listing, so only GET needs MAY_READ. Some clients read a file back
 * right after they put it, so GET waits a few seconds for its scan. */
bool handle_dav_get(struct request *r, struct err *e) {
    struct path_entry file;
    struct version v;
    if (!dav_tree_find(dav_tree_of(r), dav_path(r), &file, e)) return false;
    if (file.is_folder)
        return reply_text(r, "text/plain", "This is a WebDAV folder. Open it in a WebDAV app.\n");

    if (text_equal(r->http->method, "HEAD") || file.size_bytes == 0) {
        file = dav_entry_as_listed(&file);
        add_file_headers(r, &file);
        return reply_entity(
            r, FILE_TYPE,
            (struct http_entity){dav_entry_etag(&file), file.size_bytes, .bytes = ""});
    }
    bool may_read = (r->caller.permissions & MAY_READ_SENT) || auth_require(r, MAY_READ, e);
    if (!may_read || !dav_tree_find_version(dav_tree_of(r), &file, &v, e)) return false;

    r->wait_ms = v.status == STATUS_SCANNING ? SCAN_TIMEOUT_MS : 0;
    r->is_waiting = request_may_wait(r);
    if (r->is_waiting) return true;
    if (!version_may_be_read(&v)) {
        return fail(e, ERR_NOT_FOUND,
                    "This upload is %s. A file is served only after a clean scan.",
                    status_names[v.status]);
    }
    add_file_headers(r, &file);
    return original_reply(r, &v, FILE_TYPE, dav_entry_etag(&file), v.size_bytes, e);
}
