/* Nextcloud's chunked uploads, at /remote.php/dav/uploads/USER/NAME/. The rules are in
 * app/ingest/chunked_uploads.h. */
#include "store/ingest/chunks.h"
#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "api/ingest/new_upload.h"
#include "api/ingest/upload_stream.h"
#include "app/ingest/chunked_uploads.h"
#include "app/ingest/uploads.h"
#include "http/fields.h"

#define TOTAL_SIZE "OC-Total-Length"

static const char *upload_name(const struct request *r) {
    return r->params[0];
}

/* A file that the app announces as too large is refused before its chunks are sent. */
static bool check_total_size(struct request *r, struct err *e) {
    int64_t total_bytes = 0;
    return dav_parse_size(r, TOTAL_SIZE, &total_bytes, e) &&
           upload_check_size(r->settings, total_bytes, e);
}

bool handle_chunks_open(struct request *r, struct err *e) {
    return check_total_size(r, e) &&
           chunked_upload_open(dav_tree_of(r), r->settings, upload_name(r), e) &&
           reply_empty(r, 201);
}

bool handle_chunks_cancel(struct request *r, struct err *e) {
    return chunked_upload_close(dav_tree_of(r), upload_name(r), e) && reply_empty(r, 204);
}

static bool read_chunks(struct request *r, struct chunked_upload *upload, struct chunk **chunks,
                        struct err *e) {
    return chunks_find_upload(r->db, r->caller.user.key, upload_name(r), upload, e) &&
           chunks_list(r->db, upload, chunks, e);
}

/* `chunk` is NULL for the upload's folder. */
static void add_response(struct buffer *xml, const char *folder, const struct chunk *chunk) {
    buffer_printf(xml, "<D:response><D:href>%s%s</D:href><D:propstat><D:prop>", folder,
                  chunk ? chunk->name : "");
    if (chunk) {
        buffer_printf(xml, "<D:resourcetype/><D:getcontentlength>%lld</D:getcontentlength>",
                      (long long)chunk->size_bytes);
    } else {
        buffer_add_text(xml, "<D:resourcetype><D:collection/></D:resourcetype>");
    }
    buffer_add_text(xml,
                    "</D:prop><D:status>HTTP/1.1 200 OK</D:status></D:propstat></D:response>\n");
}

/* An app that resumes asks only for the chunks' names and sizes, so the body is not read. */
bool handle_chunks_list(struct request *r, struct err *e) {
    struct chunked_upload upload;
    struct chunk *chunks = NULL;
    if (!read_chunks(r, &upload, &chunks, e)) return false;

    const char *folder = arena_printf(r->arena, "/remote.php/dav/uploads/%s/%s/", r->user_name,
                                      http_encode(r->arena, upload_name(r)));
    int64_t count = text_equal(http_header(r->http, "Depth"), "0") ? 0 : upload.chunk_count;
    buffer_add_text(&r->reply.body, MULTISTATUS_HEAD);
    add_response(&r->reply.body, folder, NULL);
    for (int64_t i = 0; i < count; i++) add_response(&r->reply.body, folder, &chunks[i]);
    return reply_text(r, DAV_XML_TYPE, MULTISTATUS_TAIL) && reply_empty(r, 207);
}

bool handle_chunk_admit(struct request *r, struct err *e) {
    struct chunk *chunk = REQUEST_STATE(r, struct chunk);
    struct version v = new_upload(r, path_source_names[SOURCE_DAV]);
    int64_t room_bytes = 0;
    if (!check_total_size(r, e) || !chunk_parse_name(r->arena, r->params[1], chunk, e) ||
        !chunked_upload_room(dav_tree_of(r), r->settings, upload_name(r), chunk->position,
                             &room_bytes, e)) {
        return false;
    }
    chunk->storage_key = v.storage_key;
    struct upload_stream_plan *plan = upload_stream_plan(r, chunk->storage_key, room_bytes);
    plan->may_be_empty = true;
    refuse_past_max_upload(r, &plan->too_large);
    return limit_to_quota(r, &v, e);
}

bool handle_chunk_add(struct request *r, struct err *e) {
    struct chunk *chunk = r->state;
    chunk->size_bytes = r->upload_stream->blob.size_bytes;
    reply_header(r, "ETag", arena_printf(r->arena, "\"%s\"", r->upload_stream->blob.sha256));
    return chunked_upload_add(dav_tree_of(r), r->settings, upload_name(r), chunk, e) &&
           reply_empty(r, 201);
}

bool handle_chunk_delete(struct request *r, struct err *e) {
    struct chunked_upload upload;
    struct chunk chunk;
    return chunk_parse_name(r->arena, r->params[1], &chunk, e) &&
           chunks_find_upload(r->db, r->caller.user.key, upload_name(r), &upload, e) &&
           chunks_delete(r->db, upload.key, chunk.position, e) && reply_empty(r, 204);
}

static bool parse_join(struct request *r, const char **path, struct dav_conditions *conditions,
                       struct err *e) {
    struct dav_destination to;
    if (!dav_parse_destination(r, &to, e)) return false;
    *path = to.path;
    *conditions = dav_conditions_of(r);
    if (!to.may_overwrite) conditions->must_differ = "*";
    return true;
}

/* The MOVE that joins the chunks is a PUT whose body is on the disk already. */
bool handle_chunks_admit_join(struct request *r, struct err *e) {
    struct chunked_upload upload;
    struct chunk *chunks = NULL;
    struct dav_conditions conditions;
    const char *path = NULL;
    int64_t total_bytes = 0;
    if (!read_chunks(r, &upload, &chunks, e) || !parse_join(r, &path, &conditions, e) ||
        !dav_parse_size(r, TOTAL_SIZE, &total_bytes, e) ||
        !chunked_upload_check_whole(&upload, chunks, total_bytes, e) ||
        !dav_admit_file(r, path, conditions, e)) {
        return false;
    }
    struct upload_stream_plan *plan = &r->upload_stream->plan;
    plan->chunks = chunks;
    plan->chunk_count = upload.chunk_count;
    plan->max_bytes = upload.size_bytes;
    err_set(&plan->too_large, ERR_MEDIA_TYPE, "Send MOVE without a body.");
    return true;
}

/* The chunks are given back first, or the quota would have to hold the file twice. */
bool handle_chunks_join(struct request *r, struct err *e) {
    struct dav_conditions conditions;
    const char *path = NULL;
    return parse_join(r, &path, &conditions, e) &&
           chunked_upload_close(dav_tree_of(r), upload_name(r), e) &&
           dav_commit_file(r, conditions, e);
}
