#include "api/core/problem.h"

#include "api/core/reply.h"

static const struct {
    int status;
    const char *code;
} problems[ERR_CODE_COUNT] = {
    [ERR_INVALID] = {400, "invalid_request"},
    [ERR_UNAUTHENTICATED] = {401, "unauthenticated"},
    [ERR_WRONG_ACCOUNT] = {401, "wrong_account"},
    [ERR_SECOND_FACTOR] = {401, "second_factor_required"},
    [ERR_DENIED] = {403, "forbidden"},
    [ERR_CROSS_SITE] = {403, "cross_site_request"},
    [ERR_NOT_FOUND] = {404, "not_found"},
    [ERR_METHOD] = {405, "method_not_allowed"},
    [ERR_TIMEOUT] = {408, "timeout"},
    [ERR_CONFLICT] = {409, "conflict"},
    [ERR_KEY_IN_USE] = {409, "idempotency_key_in_use"},
    [ERR_HELD] = {409, "legal_hold"},
    [ERR_GONE] = {410, "gone"},
    [ERR_PRECONDITION] = {412, "precondition_failed"},
    [ERR_TOO_LARGE] = {413, "too_large"},
    [ERR_MEDIA_TYPE] = {415, "unsupported_media_type"},
    [ERR_RANGE] = {416, "range_not_satisfiable"},
    [ERR_EXPECTATION] = {417, "expectation_failed"},
    [ERR_CHECKSUM] = {422, "checksum_mismatch"},
    [ERR_KEY_REUSED] = {422, "idempotency_key_reused"},
    [ERR_LOCKED] = {423, "locked"},
    [ERR_CHUNK_CHECKSUM] = {460, "checksum_mismatch"},
    [ERR_THROTTLED] = {429, "too_many_requests"},
    [ERR_TOO_MANY_UPLOADS] = {429, "too_many_open_uploads"},
    [ERR_HEAD_TOO_LARGE] = {431, "headers_too_large"},
    [ERR_IO] = {500, "internal_error"},
    [ERR_NOT_IMPLEMENTED] = {501, "not_implemented"},
    [ERR_RECEIVER] = {502, "not_delivered"},
    [ERR_PROVIDER] = {502, "provider_failed"},
    [ERR_BUSY] = {503, "unavailable"},
    [ERR_PAUSED] = {503, "paused"},
    [ERR_HTTP_VERSION] = {505, "http_version_not_supported"},
    [ERR_QUOTA] = {507, "over_quota"},
    [ERR_OWNER_QUOTA] = {507, "over_quota"},
    [ERR_FULL] = {507, "disk_full"},
};

const char *problem_code_name(enum err_code code) {
    return problems[code].code;
}

static const char *detail_of(struct request *r, const struct err *problem) {
    const char *text = text_repair(r->arena, problem->text, sizeof problem->text);
    if (problem->code == ERR_IO) {
        return arena_printf(r->arena, "The server failed (%s). Try again, or tell an admin.", text);
    }
    if (problem->code == ERR_FULL && !text_ends_with(text, ".")) {
        return arena_printf(r->arena, "The server's disk is full (%s). Make room, and try again.",
                            text);
    }
    return text;
}

void problem_note(struct request *r, const struct err *problem) {
    int status = problems[problem->code].status;
    if (status >= 500 && problem->code != ERR_PAUSED) {
        LOG(status == 500 ? LOG_ERROR : LOG_WARN, "request failed",
            LOG_TEXT("correlationId", r->cause.correlation_id), LOG_TEXT("error", problem->text));
    }

    r->reply.status = status;
    /* clang-format off */
    r->reply.json = json_pack("{ss ss si ss ss ss}",
        "type", "about:blank",
        "title", http_status_text(status),
        "status", status,
        "code", problems[problem->code].code,
        "detail", detail_of(r, problem),
        "correlationId", r->cause.correlation_id);
    /* clang-format on */
    reply_header(r, "Content-Type", "application/problem+json");
    if (status == 401) {
        reply_header(r, "WWW-Authenticate",
                     r->route && r->route->takes_basic_auth ? "Basic realm=\"Sleetgarden\""
                                                            : "Bearer realm=\"Sleetgarden\"");
    }
    if (problem->code == ERR_TOO_MANY_UPLOADS) r->retry_after_ms = 10 * SECOND_MS;
    if (status == 429 || status == 503) {
        long long seconds = (LARGER(r->retry_after_ms, 1) + 999) / 1000;
        reply_header(r, "Retry-After", arena_printf(r->arena, "%lld", seconds));
    }
}
