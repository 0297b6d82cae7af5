/* Writes each finished request to the log and to the metrics. */
#include "api/core/dispatch.h"

static const char *const served_labels[] = {
    [SERVES_OTHER] = "kind=\"other\"",
    [SERVES_THUMBNAILS] = "kind=\"thumbnails\"",
    [SERVES_ORIGINALS] = "kind=\"originals\"",
};

static void count(struct request *r, int64_t took_ms) {
    const struct http_exchange *x = r->http;
    struct metrics *metrics = r->library->metrics;
    const char *labels =
        arena_printf(r->arena, "method=\"%s\",route=\"%s\"", r->route ? r->route->method : "other",
                     r->route ? r->route->path : "none");
    metrics_add(metrics, "http_requests_total",
                arena_printf(r->arena, "%s,status=\"%d\"", labels, x->status), 1);
    metrics_add(metrics, "served_bytes_total",
                served_labels[r->route ? r->route->serves : SERVES_OTHER], (double)x->sent_bytes);
    if (r->wait_ms == 0 && !r->reply.is_stream)
        metrics_observe(metrics, "http_request_duration_seconds", labels,
                        (double)took_ms / SECOND_MS);
    if (x->status == 409) metrics_add(metrics, "write_conflicts_total", "kind=\"request\"", 1);
}

/* The log gets the route's pattern and not the path, which may hold a file name or a secret. */
void request_log(struct request *r, int64_t took_ms) {
    const struct http_exchange *x = r->http;
    bool is_quiet = x->is_local || (r->route && r->route->is_quiet && x->status < 500);
    LOG(is_quiet ? LOG_DEBUG : LOG_INFO, "request",
        LOG_TEXT("correlationId", r->cause.correlation_id), LOG_TEXT("method", x->method),
        LOG_TEXT("route", r->route ? r->route->path : NULL), LOG_INT("status", x->status),
        LOG_INT("ms", took_ms), LOG_TEXT("client", r->client.address),
        LOG_TEXT("userId", r->caller.user.id));
    count(r, took_ms);
}
