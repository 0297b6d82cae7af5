/* WebDAV's PUT and GET. */
#include <stdlib.h>
#include <string.h>

#include "api/core/auth.h"
#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "api/photos/original_reply.h"
#include "app/ingest/path_ingest.h"
#include "base/clock.h"
#include "http/fields.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

#define FILE_TYPE "application/octet-stream"
#define SCAN_TIMEOUT_MS (5 * SECOND_MS)

static bool names_entry(const char *etags, const struct path_entry *entry) {
    return entry->key && (text_equal(etags, "*") || strstr(etags, dav_etag(entry)));
}

static bool check_target(struct request *r, struct path_entry *entry, struct err *e) {
    const char *must_match = http_header(r->http, "If-Match");
    const char *must_differ = http_header(r->http, "If-None-Match");
    if (!dav_look(r, entry, e)) return false;
    if (entry->is_folder) return fail(e, ERR_METHOD, "This path is a folder. Name a file in it.");
    if (entry->is_lost)
        return true; /* there is nothing to overwrite, whatever the client expects */
    return ((!must_match || names_entry(must_match, entry)) &&
            (!must_differ || !names_entry(must_differ, entry))) ||
           fail(e, ERR_PRECONDITION, "The file at this path is not what the request expects.");
}

/* ownCloud's header, which rclone and others send. A fraction of a second is dropped. */
static bool take_time(struct request *r, struct path_ingest *path_ingest, struct err *e) {
    const char *text = http_header(r->http, "X-OC-Mtime");
    if (!text) return true;
    char *end = NULL;
    int64_t seconds = strtoll(text, &end, 10);
    if (end == text || (*end && *end != '.') || seconds < INT32_MIN ||
        seconds > PATH_TIME_MAX_MS / SECOND_MS) {
        return fail(e, ERR_INVALID, "X-OC-Mtime must be the file's time in Unix seconds.");
    }
    path_ingest_date(path_ingest, seconds * SECOND_MS);
    reply_header(r, "X-OC-Mtime", "accepted");
    return true;
}

/* "SHA1:hex". Like ownCloud, it passes over an algorithm that it does not know. */
static void take_checksum(struct request *r, struct upload_stream_plan *plan) {
    char *rest = arena_text(r->arena, http_header(r->http, "OC-Checksum"));
    if (!rest) return;
    text_lower(rest);
    int kind = text_index(strsep(&rest, ":"), digest_names, DIGEST_KIND_COUNT);
    if (kind < 0 || !rest) return;
    plan->checksum = strsep(&rest, " ");
    plan->checksum_kind = (enum digest_kind)kind;
}

/* Finder sends a file in chunks, and ends them properly even if the copy is cancelled or fails.
 * Only this header tells whether the file is whole. *bytes is -1 without it. */
static bool find_expected_size(struct request *r, int64_t *bytes, struct err *e) {
    const char *text = http_header(r->http, "X-Expected-Entity-Length");
    *bytes = -1;
    return !text || text_to_count(text, bytes) ||
           fail(e, ERR_INVALID, "X-Expected-Entity-Length must be the file's size in bytes.");
}

static bool check_whole(struct request *r, struct err *e) {
    int64_t expected_bytes = 0;
    int64_t received_bytes = r->upload_stream->blob.size_bytes;
    if (!find_expected_size(r, &expected_bytes, e)) return false;
    return expected_bytes < 0 || expected_bytes == received_bytes ||
           fail(e, ERR_INVALID,
                "The file should have %lld bytes (X-Expected-Entity-Length), but %lld arrived. "
                "Nothing was stored. Send it again.",
                (long long)expected_bytes, (long long)received_bytes);
}

bool handle_dav_admit_put(struct request *r, struct err *e) {
    struct path_entry entry;
    int64_t expected_bytes = 0;
    if (http_header(r->http, "Content-Range"))
        return fail(e, ERR_INVALID, "Send the whole file, without Content-Range.");
    if (!check_target(r, &entry, e) || !find_expected_size(r, &expected_bytes, e)) return false;
    if (expected_bytes > r->settings->max_upload_bytes) {
        refuse_past_max_upload(r, e);
        return false;
    }

    struct path_ingest *path_ingest = REQUEST_STATE(r, struct path_ingest);
    *path_ingest = path_ingest_new(r->arena, &r->caller.user, &entry.path, &r->cause);
    struct upload_stream_plan *plan = upload_stream_plan(r, path_ingest->commit.upload.storage_key,
                                                         r->settings->max_upload_bytes);
    plan->may_be_empty = true;
    plan->wants_checksums = true;
    refuse_past_max_upload(r, &plan->too_large);
    take_checksum(r, plan);
    return take_time(r, path_ingest, e) && limit_to_quota(r, &path_ingest->commit.upload, e);
}

static bool commit_put(struct request *r, struct err *e) {
    struct path_ingest *path_ingest = r->state;
    struct path_entry before;
    path_ingest->entry.md5 = r->upload_stream->md5.hex;
    path_ingest->entry.sha1 = r->upload_stream->sha1.hex;
    if (!check_target(r, &before, e) || !dav_make_parents(r, &before.path, e) ||
        !path_ingest_write(r->db, path_ingest, e)) {
        return false;
    }
    reply_header(r, "ETag", arena_printf(r->arena, "\"%s\"", dav_etag(&path_ingest->entry)));
    return reply_empty(r, before.key ? 204 : 201);
}

bool handle_dav_commit_put(struct request *r, struct err *e) {
    return check_whole(r, e) && dav_within_quota(r, commit_put, e);
}

/* The photo may have been replaced since, but the path still stands for these bytes. */
static bool find_version(struct db *db, const struct path_entry *file, struct version *v,
                         struct err *e) {
    struct photo_view view = {0};
    struct version_list all = {0};
    const struct photo *photo = &view.current.photo;
    if (file->left_out) return fail(e, ERR_NOT_FOUND, "%s It was not kept.", file->left_out);
    if (file->is_lost)
        return fail(e, ERR_NOT_FOUND,
                    "The stored file is missing or damaged. Send it again to repair it.");
    if (file->photo_id && !(photos_find(db, file->photo_id, ANY_OWNER, &view, e) &&
                            versions_list_of_photo(db, photo->key, &all, e))) {
        return false;
    }
    for (size_t i = 0; i < all.count && !photo->deleted_ms; i++) {
        *v = all.items[i];
        if (text_equal(v->sha256, file->sha256)) return true;
    }
    return fail(e, ERR_NOT_FOUND, "This photo has been deleted.");
}

static void add_file_headers(struct request *r, const struct path_entry *file) {
    reply_header(r, "Last-Modified", clock_http_date(file->modified_ms).text);
    reply_header(
        r, "Content-Disposition",
        http_disposition(r->arena, "attachment", name_for_photo(r->arena, file->path.name)));
}

/* HEAD tells no more than a listing. GET waits a moment for the scan of what has just been put. */
bool handle_dav_get(struct request *r, struct err *e) {
    struct path_entry file;
    struct version v;
    if (!dav_find(r, &file, e)) return false;
    if (file.is_folder)
        return reply_text(r, "text/plain", "This is a WebDAV folder. Open it in a WebDAV app.\n");

    if (text_equal(r->http->method, "HEAD") || file.size_bytes == 0) {
        file = dav_as_listed(&file);
        add_file_headers(r, &file);
        return reply_entity(r, FILE_TYPE,
                            (struct http_entity){dav_etag(&file), file.size_bytes, .bytes = ""});
    }
    if (!auth_require(r, MAY_READ, e) || !find_version(r->db, &file, &v, e)) return false;

    r->wait_ms = v.status == STATUS_SCANNING ? SCAN_TIMEOUT_MS : 0;
    r->is_waiting = request_may_wait(r);
    if (r->is_waiting) return true;
    if (!version_may_be_read(&v)) {
        return fail(e, ERR_NOT_FOUND,
                    "This upload is %s. A file is served only after a clean scan.",
                    status_names[v.status]);
    }
    add_file_headers(r, &file);
    return original_reply(r, &v, FILE_TYPE, dav_etag(&file), v.size_bytes, e);
}
