/* A disk thread opens the file. Then the loop fills one buffer from the socket while a disk thread
 * hashes and writes the other, and the two are swapped. At the end a disk thread syncs the file.
 * Each event only updates the state and calls `pump`, which decides what happens next. */
#include "api/ingest/upload_stream.h"

#include "api/core/client.h"
#include "app/ingest/quota.h"
#include "base/clock.h"
#include "http/fields.h"

#define CHUNK_BYTES (256 * KIB)
#define SMALL_CHUNK_BYTES (16 * KIB) /* while the server is short of memory */
#define STALL_MS SECOND_MS
#define FORM_OVERHEAD_BYTES MIB /* boundaries, part headers and fields beside the file */

static void pump(struct upload_stream *in);
static void on_data(struct http_exchange *x, const char *bytes, size_t size);
static void on_end(struct http_exchange *x);

struct upload_stream_plan *upload_stream_plan(struct request *r, const char *key,
                                              int64_t max_bytes) {
    r->upload_stream = ARENA_NEW(r->arena, struct upload_stream);
    r->upload_stream->plan =
        (struct upload_stream_plan){.key = r->is_repeat ? NULL : key, .max_bytes = max_bytes};
    return &r->upload_stream->plan;
}

static bool is_multipart(const struct request *r) {
    return r->upload_stream->plan.may_be_multipart &&
           http_is_media_type(http_header(r->http, "Content-Type"), "multipart/form-data");
}

int64_t upload_stream_expected_bytes(const struct request *r) {
    return is_multipart(r) ? 0 : LARGER(r->http->body_bytes, 0);
}

static bool open_file(struct upload_stream *in, struct err *e) {
    const struct upload_stream_plan *plan = &in->plan;
    struct request *r = in->request;
    if (plan->kept_bytes == 0) in->digest = digest_open(DIGEST_SHA256);
    if (plan->checksum) in->checksum = digest_open(plan->checksum_kind);
    if (plan->wants_checksums) {
        in->md5_digest = digest_open(DIGEST_MD5);
        in->sha1_digest = digest_open(DIGEST_SHA1);
    }
    if (!plan->key) return true;
    int64_t coming_bytes = plan->chunks ? plan->max_bytes : LARGER(r->http->body_bytes, 0);
    in->spool = spool_open(r->library->blobs, plan->key, plan->kept_bytes, coming_bytes, e);
    return in->spool != NULL;
}

static bool write_bytes(void *context, const void *bytes, size_t size, struct err *e) {
    struct upload_stream *in = context;
    struct digest *digests[] = {in->digest, in->checksum, in->md5_digest, in->sha1_digest};
    for (size_t i = 0; i < COUNT(digests); i++) {
        if (digests[i]) digest_add(digests[i], bytes, size);
    }
    return !in->spool || spool_write(in->spool, bytes, size, e);
}

static bool write_chunk(struct upload_stream *in, struct err *e) {
    return write_bytes(in, in->writing.bytes, in->writing.size, e);
}

static bool join_stored_chunks(struct upload_stream *in, struct err *e) {
    for (int64_t i = 0; i < in->plan.chunk_count; i++) {
        const struct chunk *chunk = &in->plan.chunks[i];
        struct blob blob = {chunk->storage_key, chunk->size_bytes, NULL};
        if (!blob_stream(in->request->library->blobs, blob, write_bytes, in, e)) return false;
    }
    return true;
}

/* A file that came in parts is hashed from the disk, which also proves that they are all there. */
static bool finish_file(struct upload_stream *in, struct err *e) {
    const struct upload_stream_plan *plan = &in->plan;
    if (in->checksum && !text_equal(digest_result(in->checksum).hex, plan->checksum)) {
        return fail(e, ERR_CHUNK_CHECKSUM,
                    "These bytes do not match their checksum. Send them again.");
    }
    if (in->spool && !spool_finish(in->spool, e)) return false;
    if (plan->wants_checksums) {
        in->md5 = digest_result(in->md5_digest);
        in->sha1 = digest_result(in->sha1_digest);
    }
    if (in->digest) {
        in->hash = digest_result(in->digest);
        in->body_sha256 = in->hash.hex;
    }

    in->blob = (struct blob){plan->key, plan->kept_bytes + in->file_bytes, NULL};
    if (plan->is_part && in->blob.size_bytes < plan->whole_bytes) return true;
    in->blob.sha256 = in->hash.hex;
    return in->digest || blob_hash(in->request->library->blobs, in->blob, &in->hash, e);
}

static bool work(struct upload_stream *in, struct err *e) {
    switch (in->phase) {
    case UPLOAD_STREAM_OPENING:
        return open_file(in, e);
    case UPLOAD_STREAM_STREAMING:
        return write_chunk(in, e);
    case UPLOAD_STREAM_FINISHING:
        return write_chunk(in, e) && join_stored_chunks(in, e) && finish_file(in, e);
    case UPLOAD_STREAM_CLOSING:
        if (in->spool) spool_close(in->spool, in->is_on_record);
        digest_close(in->digest);
        digest_close(in->checksum);
        digest_close(in->md5_digest);
        digest_close(in->sha1_digest);
    }
    return true;
}

static void run_on_disk(struct task *task, UNUSED void *thread_state) {
    struct upload_stream *in = CONTAINER_OF(task, struct upload_stream, task);
    if (work(in, &in->disk_err)) in->disk_err.code = ERR_NONE;
}

static void on_disk_done(struct task *task) {
    struct upload_stream *in = CONTAINER_OF(task, struct upload_stream, task);
    in->is_on_disk_thread = false;
    if (in->err.code == ERR_NONE) in->err = in->disk_err;
    if (http_is_short_of_memory(in->request->http)) buffer_release(&in->writing);
    pump(in);
}

static void submit_to_disk(struct upload_stream *in) {
    struct buffer emptied = in->writing;
    in->writing = in->filling;
    in->filling = emptied;
    in->filling.size = 0;

    in->is_on_disk_thread = true;
    in->task = (struct task){.run = run_on_disk, .done = on_disk_done};
    pool_submit_for(in->request->library->disk, &in->task, client_key(in->request));
}

static void set_paused(struct upload_stream *in, bool is_paused) {
    if (is_paused == in->is_paused || in->has_ended) return;
    in->is_paused = is_paused;
    (is_paused ? http_pause_body : http_resume_body)(in->request->http);
}

static bool has_chunk(const struct upload_stream *in) {
    bool is_short = http_is_short_of_memory(in->request->http);
    return in->filling.size >= (is_short ? SMALL_CHUNK_BYTES : CHUNK_BYTES);
}

static void pump(struct upload_stream *in) {
    bool has_failed = in->err.code != ERR_NONE;
    if (in->phase == UPLOAD_STREAM_STREAMING && !has_failed && !in->is_on_disk_thread) {
        if (in->has_ended) in->phase = UPLOAD_STREAM_FINISHING;
        if (in->has_ended || has_chunk(in)) submit_to_disk(in);
    }
    if (in->phase == UPLOAD_STREAM_STREAMING) set_paused(in, has_failed || has_chunk(in));
    http_note_held(in->request->http, in->filling.capacity + in->writing.capacity);
    if (in->is_on_disk_thread || (in->phase == UPLOAD_STREAM_STREAMING && !has_failed)) return;

    if (in->phase == UPLOAD_STREAM_OPENING && !has_failed) {
        in->phase = UPLOAD_STREAM_STREAMING;
        in->last_bytes_ms = clock_monotonic_ms();
        static const struct http_body_reader reader = {on_data, on_end};
        http_read_body(in->request->http, &reader);
        return;
    }
    buffer_release(&in->filling);
    buffer_release(&in->writing);
    http_note_held(in->request->http, 0);
    in->done(in->request, &in->err);
}

static bool refuse_size(const struct upload_stream *in, struct err *e) {
    *e = in->plan.too_large;
    return false;
}

static bool check_bytes_in_flight(const struct upload_stream *in, struct err *e) {
    int64_t link_bytes = 0;
    int64_t group_bytes = 0;
    const struct upload_stream *other = NULL;
    LIST_FOREACH (other, &in->request->api->limited_uploads, among_limited) {
        if (other->err.code != ERR_NONE) continue;
        if (sender_equal(other->sender, in->sender)) link_bytes += other->file_bytes;
        if (sender_client_key(other->sender) == sender_client_key(in->sender))
            group_bytes += other->file_bytes;
    }
    const struct caller *caller = &in->request->caller;
    return quota_check_in_flight(&caller->user, caller->viewer.link, link_bytes, group_bytes, e);
}

static void list_if_limited(struct upload_stream *in) {
    struct request *r = in->request;
    const struct user *owner = &r->caller.user;
    const struct share *link = r->caller.viewer.link;
    bool has_quota = owner->key && owner->quota_bytes != NO_QUOTA;
    in->is_limited = in->plan.key && (link || has_quota);
    if (!in->is_limited) return;

    in->sender = (struct sender){owner->key, link ? link->key : 0};
    LIST_INSERT_HEAD(&r->api->limited_uploads, in, among_limited);
}

static bool take_file_bytes(void *context, const char *bytes, size_t size, struct err *e) {
    struct upload_stream *in = context;
    if (in->multipart && !in->is_in_file_part) return true;
    int64_t chunks_before = in->file_bytes / SMALL_CHUNK_BYTES;
    in->file_bytes += (int64_t)size;
    if (in->file_bytes > in->plan.max_bytes) return refuse_size(in, e);
    /* The check walks all uploads, so it runs once for each chunk and not for each few bytes. */
    bool has_new_chunk = in->file_bytes / SMALL_CHUNK_BYTES > chunks_before;
    if (in->is_limited && has_new_chunk && !check_bytes_in_flight(in, e)) return false;
    buffer_add(&in->filling, bytes, size);
    return true;
}

static bool on_part(void *context, const struct multipart_part *part, struct err *e) {
    struct upload_stream *in = context;
    in->is_in_file_part = part->filename != NULL;
    if (!part->filename) return true;
    if (in->filename) {
        return fail(e, ERR_INVALID,
                    "This request holds several files, and none was stored. Send one file in each "
                    "request.");
    }
    in->filename = arena_text(in->request->arena, part->filename);
    return true;
}

static bool check_body_size(const struct upload_stream *in, int64_t body_bytes, struct err *e) {
    return body_bytes <= in->plan.max_bytes + (in->multipart ? FORM_OVERHEAD_BYTES : 0) ||
           refuse_size(in, e);
}

static bool prepare(struct upload_stream *in, struct err *e) {
    struct request *r = in->request;
    const char *coding = http_header(r->http, "Content-Encoding");
    if (coding && !text_equal_any_case(coding, "identity")) {
        return fail(e, ERR_MEDIA_TYPE, "Send the file as it is, without Content-Encoding.");
    }
    /* Stored chunks do not pass through take_file_bytes, yet each join writes all of them again. */
    if (in->plan.chunks && in->is_limited && !check_bytes_in_flight(in, e)) return false;
    if (is_multipart(r)) {
        struct multipart_callbacks callbacks = {on_part, take_file_bytes, in};
        in->multipart =
            multipart_open(r->arena, http_header(r->http, "Content-Type"), &callbacks, e);
        if (!in->multipart) return false;
    }
    return check_body_size(in, r->http->body_bytes, e);
}

void upload_stream_start(struct request *r, void (*done)(struct request *, const struct err *)) {
    struct upload_stream *in = r->upload_stream;
    in->request = r;
    in->done = done;
    if (in->plan.chunks) in->file_bytes = in->plan.max_bytes;
    list_if_limited(in);
    if (prepare(in, &in->err)) {
        submit_to_disk(in);
    } else {
        pump(in);
    }
}

static bool take(struct upload_stream *in, const char *bytes, size_t size, struct err *e) {
    in->body_bytes += (int64_t)size;
    in->last_bytes_ms = clock_monotonic_ms();
    if (!check_body_size(in, in->body_bytes, e)) return false;
    if (in->multipart) return multipart_feed(in->multipart, bytes, size, e);
    return take_file_bytes(in, bytes, size, e);
}

static void on_data(struct http_exchange *x, const char *bytes, size_t size) {
    struct upload_stream *in = request_of(x)->upload_stream;
    struct err e;
    if (!take(in, bytes, size, &e)) in->err = e;
    pump(in);
}

static bool check_whole(struct upload_stream *in, struct err *e) {
    if (in->multipart && !multipart_finish(in->multipart, e)) return false;
    if (in->multipart && !in->filename) {
        return fail(
            e, ERR_INVALID,
            "The form has no file: no part has a filename. With curl, write -F file=@NAME.");
    }
    return in->file_bytes > 0 || in->plan.is_part || in->plan.may_be_empty ||
           fail(e, ERR_INVALID, "The file is empty.");
}

static void on_end(struct http_exchange *x) {
    struct upload_stream *in = request_of(x)->upload_stream;
    struct err e;
    if (!check_whole(in, &e)) in->err = e;
    in->has_ended = true;
    pump(in);
}

/* An upload whose body is complete goes on, because the client may have closed only its sending
 * side and still be waiting for the answer. */
void upload_stream_abort(struct upload_stream *in, const struct err *why, bool may_keep) {
    if (in->has_ended) return;
    bool keeps = may_keep && in->plan.keeps_what_came && in->file_bytes > 0;
    if (in->err.code == ERR_NONE) *(keeps ? &in->cut_off : &in->err) = *why;
    if (in->phase == UPLOAD_STREAM_STREAMING) set_paused(in, true);
    in->has_ended = true;
    pump(in);
}

bool upload_stream_is_flowing(const struct upload_stream *in) {
    return !in->has_ended && (in->phase == UPLOAD_STREAM_OPENING || in->is_paused ||
                              clock_monotonic_ms() - in->last_bytes_ms < STALL_MS);
}

void upload_stream_close(struct upload_stream *in, bool is_on_record,
                         void (*done)(struct request *, const struct err *)) {
    if (in->is_limited) LIST_REMOVE(in, among_limited);
    in->phase = UPLOAD_STREAM_CLOSING;
    in->is_on_record = is_on_record;
    in->done = done;
    submit_to_disk(in);
}
