#include "publish/post.h"

#include "base/release.h"
#include "base/text.h"
#include "publish/transfer.h"

/* An answer is read only so that its connection can be used again. */
#define ANSWER_MAX_BYTES (64 * KIB)
#define RETRY_AFTER_MAX_MS DAY_MS

struct posting {
    struct transfer transfer;
    struct sending *sending;
    struct multi *multi;
    size_t answer_bytes;
};

const char *post_header(struct arena *a, const char *name, const char *value) {
    if (!value) return NULL;
    char *ascii = text_repair(a, value, URL_MAX_BYTES);
    char *end = ascii;
    for (const char *at = ascii; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < 0x80) *end++ = *at;
        if (byte >= 0xc0) *end++ = '?';
    }
    *end = '\0';
    return arena_printf(a, "%s: %s", name, ascii);
}

static size_t on_answer(UNUSED char *bytes, UNUSED size_t one, size_t size, void *context) {
    struct posting *posting = context;
    posting->answer_bytes += size;
    return posting->answer_bytes <= ANSWER_MAX_BYTES ? size : 0;
}

static enum delivery_outcome outcome_of(long status) {
    switch (status) {
    case 410:
        return DELIVERY_GONE;
    case 429:
    case 502:
    case 503:
    case 504:
        return DELIVERY_UNREACHABLE;
    default:
        return status / 100 == 2 ? DELIVERY_ACCEPTED : DELIVERY_REFUSED;
    }
}

static void release(struct posting *posting) {
    multi_remove(posting->multi, posting->transfer.easy);
    transfer_close(&posting->transfer);
}

/* libcurl reads both forms of Retry-After, seconds and a date. A date may lie in the past. */
static int64_t retry_after_ms(const struct posting *posting) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(posting->transfer.easy, CURLINFO_RETRY_AFTER, &seconds);
    return SMALLER(LARGER((int64_t)seconds, 0), RETRY_AFTER_MAX_MS / SECOND_MS) * SECOND_MS;
}

static void report_status(const struct posting *posting, long status) {
    struct sending *sending = posting->sending;
    enum delivery_outcome outcome = outcome_of(status);
    bool is_tried_again = outcome != DELIVERY_ACCEPTED && outcome != DELIVERY_GONE;
    int64_t wait_ms = is_tried_again ? retry_after_ms(posting) : 0;
    const char *remark = "";
    if (status / 100 == 3) {
        remark = "; redirects are not followed";
    } else if (wait_ms > 0) {
        remark = arena_printf(&sending->arena, ", and asked for a wait of %lld s",
                              (long long)(wait_ms / SECOND_MS));
    }
    sending->delivery->retry_after_ms = wait_ms;
    sending_end(sending, outcome, "answered %ld%s", status, remark);
}

/* Once a final HTTP status has arrived it decides the outcome, even if reading the rest of the
 * answer fails. */
static void finish(struct posting *posting, CURLcode result) {
    long status = transfer_status(&posting->transfer);
    if (status >= 200) {
        report_status(posting, status);
    } else {
        transfer_report_failure(&posting->transfer, result, posting->sending);
    }
    release(posting);
}

static void on_ended(CURL *easy, CURLcode result) {
    char *posting = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &posting);
    finish((struct posting *)posting, result);
}

static void stop(struct sending *sending, enum stop_reason reason) {
    if (reason == STOP_TIMED_OUT) {
        finish(sending->carrier, CURLE_OPERATION_TIMEDOUT);
    } else {
        release(sending->carrier);
        sending_end_cancelled(sending);
    }
}

struct multi *post_open_multi(uv_loop_t *loop) {
    return multi_open(loop, on_ended);
}

void post_send(struct multi *multi, struct sending *sending, const struct post *post) {
    struct posting *posting = ARENA_NEW(&sending->arena, struct posting);
    posting->sending = sending;
    posting->multi = multi;
    sending->carrier = posting;
    sending->stop = stop;

    struct transfer *transfer = &posting->transfer;
    transfer_open(transfer, post->address, &post->url, "http,https");
    transfer_add_to_list(transfer, "Content-Type: application/json");
    transfer_add_to_list(transfer, "Expect:");
    for (size_t i = 0; i < COUNT(post->headers); i++) {
        if (post->headers[i]) transfer_add_to_list(transfer, post->headers[i]);
    }

    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, posting);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "Sleetgarden/" SLEETGARDEN_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->list);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, post->json);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_answer);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, posting);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, posting);
    multi_add(multi, easy);
}
