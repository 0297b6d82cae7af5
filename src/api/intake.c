/* open (disk) -> [fill one buffer (loop) while the other is written (disk)]... -> finish (disk).
 * `pump` takes every decision; each event updates the state and calls it. */
#include "api/intake.h"

#include "http/fields.h"

#define CHUNK_BYTES (128 * KIB)
#define FORM_OVERHEAD_BYTES MIB /* boundaries, part headers and fields beside the file */

static void pump(struct intake *in);
static void on_data(struct http_exchange *x, const char *bytes, size_t size);
static void on_end(struct http_exchange *x);

static bool is_multipart(const struct request *r) {
    return r->intake->may_be_multipart &&
           http_is_media_type(http_header(r->http, "Content-Type"), "multipart/form-data");
}

int64_t intake_expected_bytes(const struct request *r) {
    return is_multipart(r) ? 0 : LARGER(r->http->body_bytes, 0);
}

static bool work(struct intake *in, struct err *e) {
    struct request *r = in->request;
    switch (in->phase) {
    case INTAKE_OPENING:
        in->stage = stage_open(r->library->blobs, in->key, LARGER(r->http->body_bytes, 0), e);
        return in->stage != NULL;
    case INTAKE_STREAMING:
        return stage_write(in->stage, in->writing.bytes, in->writing.size, e);
    case INTAKE_FINISHING:
        return stage_write(in->stage, in->writing.bytes, in->writing.size, e) &&
               stage_finish(in->stage, &in->blob, e);
    case INTAKE_CLOSING:
        if (in->stage) stage_close(in->stage, in->is_on_record);
        return true;
    }
    return true;
}

static void run_on_disk(struct task *task, UNUSED void *thread_state) {
    struct intake *in = CONTAINER_OF(task, struct intake, task);
    if (work(in, &in->disk_err)) in->disk_err.code = ERR_NONE;
}

static void on_disk_done(struct task *task) {
    struct intake *in = CONTAINER_OF(task, struct intake, task);
    in->is_on_disk = false;
    if (in->err.code == ERR_NONE) in->err = in->disk_err;
    pump(in);
}

static void go_to_disk(struct intake *in) {
    struct buffer emptied = in->writing;
    in->writing = in->filling;
    in->filling = emptied;
    in->filling.size = 0;

    in->is_on_disk = true;
    in->task = (struct task){.run = run_on_disk, .done = on_disk_done};
    pool_submit(in->request->library->disk, &in->task);
}

static void set_paused(struct intake *in, bool is_paused) {
    if (is_paused == in->is_paused || in->has_ended) return;
    in->is_paused = is_paused;
    (is_paused ? http_pause_body : http_resume_body)(in->request->http);
}

static void pump(struct intake *in) {
    bool has_failed = in->err.code != ERR_NONE;
    if (in->phase == INTAKE_STREAMING && !has_failed && !in->is_on_disk) {
        if (in->has_ended) in->phase = INTAKE_FINISHING;
        if (in->has_ended || in->filling.size >= CHUNK_BYTES) go_to_disk(in);
    }
    if (in->phase == INTAKE_STREAMING)
        set_paused(in, has_failed || in->filling.size >= CHUNK_BYTES);
    if (in->is_on_disk || (in->phase == INTAKE_STREAMING && !has_failed)) return;

    if (in->phase == INTAKE_OPENING && !has_failed) {
        in->phase = INTAKE_STREAMING;
        static const struct http_body_reader reader = {on_data, on_end};
        http_read_body(in->request->http, &reader);
        return;
    }
    buffer_release(&in->filling);
    buffer_release(&in->writing);
    in->done(in->request, &in->err);
}

static bool take_file_bytes(void *context, const char *bytes, size_t size, struct err *e) {
    struct intake *in = context;
    if (in->multipart && !in->is_in_file_part) return true;
    in->file_bytes += (int64_t)size;
    if (in->file_bytes > in->max_bytes) return fail(e, ERR_TOO_LARGE, "%s", in->too_large);
    buffer_add(&in->filling, bytes, size);
    return true;
}

static bool on_part(void *context, const struct multipart_part *part, struct err *e) {
    struct intake *in = context;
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

static bool check_body_size(const struct intake *in, int64_t body_bytes, struct err *e) {
    return body_bytes <= in->max_bytes + (in->multipart ? FORM_OVERHEAD_BYTES : 0) ||
           fail(e, ERR_TOO_LARGE, "%s", in->too_large);
}

static bool prepare(struct intake *in, struct err *e) {
    struct request *r = in->request;
    const char *coding = http_header(r->http, "Content-Encoding");
    if (coding && !text_equal_any_case(coding, "identity")) {
        return fail(e, ERR_MEDIA_TYPE, "Send the file as it is, without Content-Encoding.");
    }
    if (is_multipart(r)) {
        struct multipart_callbacks callbacks = {on_part, take_file_bytes, in};
        in->multipart =
            multipart_open(r->arena, http_header(r->http, "Content-Type"), &callbacks, e);
        if (!in->multipart) return false;
    }
    return check_body_size(in, r->http->body_bytes, e);
}

void intake_start(struct request *r, void (*done)(struct request *, const struct err *)) {
    struct intake *in = r->intake;
    in->request = r;
    in->done = done;
    if (prepare(in, &in->err)) {
        go_to_disk(in);
    } else {
        pump(in);
    }
}

static bool take(struct intake *in, const char *bytes, size_t size, struct err *e) {
    in->body_bytes += (int64_t)size;
    return check_body_size(in, in->body_bytes, e) &&
           (in->multipart ? multipart_feed(in->multipart, bytes, size, e)
                          : take_file_bytes(in, bytes, size, e));
}

static void on_data(struct http_exchange *x, const char *bytes, size_t size) {
    struct intake *in = request_of(x)->intake;
    struct err e;
    if (!take(in, bytes, size, &e)) in->err = e;
    pump(in);
}

static bool check_whole(struct intake *in, struct err *e) {
    if (in->multipart && !multipart_finish(in->multipart, e)) return false;
    if (in->multipart && !in->filename) {
        return fail(
            e, ERR_INVALID,
            "The form has no file: no part has a filename. With curl, write -F file=@NAME.");
    }
    return in->file_bytes > 0 || fail(e, ERR_INVALID, "The file is empty.");
}

static void on_end(struct http_exchange *x) {
    struct intake *in = request_of(x)->intake;
    struct err e;
    if (!check_whole(in, &e)) in->err = e;
    in->has_ended = true;
    pump(in);
}

/* A client that has sent everything may have closed only its side, and still reads the answer. */
void intake_abort(struct intake *in, const struct err *why) {
    if (in->has_ended) return;
    if (in->err.code == ERR_NONE) in->err = *why;
    in->has_ended = true;
    pump(in);
}

void intake_close(struct intake *in, bool is_on_record,
                  void (*done)(struct request *, const struct err *)) {
    in->phase = INTAKE_CLOSING;
    in->is_on_record = is_on_record;
    in->done = done;
    go_to_disk(in);
}
