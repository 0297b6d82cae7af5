/* A missing or damaged file is marked as lost before the client is told. A client that resumes the
 * broken download asks for a range, whose hash cannot be checked, so by then the mark must be there
 * for the request to be refused. */
#include "api/photos/original_reply.h"

#include "api/core/reply.h"
#include "app/photos/original_reader.h"
#include "jobs/replica/fetching.h"

struct served_original {
    struct http_file_check check;
    struct original_reader reader; /* only opens the file; the reply reads and closes it */
    struct request *request;
    struct db_step step;
    struct err problem; /* the error to reply with; ERR_NONE if the download has begun */
};

static struct served_original *served_by(const struct request *r) {
    return CONTAINER_OF(r->reply.entity.check, struct served_original, check);
}

static bool run_report(struct db_step *step, struct db *db, struct err *e) {
    struct served_original *served = CONTAINER_OF(step, struct served_original, step);
    return original_reader_report_loss(db, &served->reader, e);
}

static void on_reported(struct db_step *step) {
    struct served_original *served = CONTAINER_OF(step, struct served_original, step);
    struct request *r = served->request;
    LOG(LOG_ERROR, "a download found its original lost",
        LOG_TEXT("correlationId", r->cause.correlation_id),
        LOG_TEXT("key", served->reader.blob.key),
        LOG_TEXT("state", blob_state_names[served->reader.loss]));
    if (step->err.code != ERR_NONE)
        LOG(LOG_ERROR, "cannot mark a lost original", LOG_TEXT("error", step->err.text));

    if (served->problem.code == ERR_NONE) {
        http_stream_break(r->http);
    } else {
        r->reply.entity.check = NULL;
        reply_send(r, &served->problem);
    }
}

static void start_report(struct served_original *served) {
    struct request *r = served->request;
    served->step = (struct db_step){
        .run = run_report, .done = on_reported, .arena = r->arena, .cause = &r->cause};
    store_write(r->library->store, &served->step);
}

static void on_mismatch(struct http_exchange *x) {
    struct served_original *served = served_by(request_of(x));
    served->reader.loss = BLOB_DAMAGED;
    start_report(served);
}

bool original_reply(struct request *r, const struct version *v, const char *content_type,
                    const char *etag, int64_t size_bytes, struct err *e) {
    struct served_original *served = ARENA_NEW(r->arena, struct served_original);
    served->request = r;
    served->check = (struct http_file_check){v->sha256, v->size_bytes, on_mismatch};
    r->reply.entity.check = &served->check;
    if (original_reader_open(&served->reader, r->library, r->arena, v->key, blob_of_version(v),
                             e)) {
        original_note_use(r->library, v->sha256);
        return reply_entity(r, content_type,
                            (struct http_entity){etag, size_bytes, .fd = served->reader.fd,
                                                 .check = &served->check});
    }
    if (blob_is_unavailable(e)) r->retry_after_ms = MINUTE_MS;
    if (e->code != ERR_NOT_FOUND) return false;
    return fail(e, ERR_NOT_FOUND, "The stored file is %s. Upload the same file again to repair it.",
                blob_state_names[served->reader.loss]);
}

bool original_reply_report_loss(struct request *r, const struct err *problem) {
    if (!r->reply.entity.check || served_by(r)->reader.loss == BLOB_INTACT) return false;
    served_by(r)->problem = *problem;
    start_report(served_by(r));
    return true;
}
