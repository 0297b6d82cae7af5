#include "publish/s3/request.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/text.h"
#include "publish/s3/xml.h"

#define TRIES_MAX 7
#define STALLS_MAX 2
#define FIRST_WAIT_MS 100 /* it doubles, so all tries take about six seconds */
#define WAIT_MAX_MS (30 * SECOND_MS)
#define LONG_STALL_MS (10 * MINUTE_MS)
#define ANSWER_MAX_BYTES (8 * MIB)
#define MD5_BYTES 16

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

static bool is_plain_path(const char *path) {
    return path[1] && path[strspn(path, NAME_CHARACTERS "/")] == '\0' && !strstr(path, "//");
}

bool s3_check_settings(const struct settings *s, struct err *e) {
    struct arena arena = {0};
    struct url url;
    bool is_valid = url_parse(&arena, s->s3_url, &url) && url_is_http(&url) && !url.user &&
                    !url.password && !url.query && is_plain_path(url.path);
    arena_release(&arena);
    if (!is_valid) {
        return fail(e, ERR_INVALID,
                    "s3_url must look like https://host/bucket or https://host/bucket/folder, with "
                    "only letters, digits, dots, dashes and underscores in those names");
    }
    if (!s->s3_region || s->s3_region[strspn(s->s3_region, NAME_CHARACTERS)] != '\0')
        return fail(e, ERR_INVALID, "s3_region must be a name like us-east-1");
    return (s->s3_access_key && s->s3_secret_key) ||
           fail(e, ERR_INVALID, "s3_url needs s3_access_key and s3_secret_key");
}

static bool is_cancelled(const struct s3 *s3) {
    return s3->is_cancelled && *s3->is_cancelled;
}

static int on_progress(void *s3, UNUSED curl_off_t to_receive, UNUSED curl_off_t received,
                       UNUSED curl_off_t to_send, UNUSED curl_off_t sent) {
    return is_cancelled(s3);
}

struct s3 *s3_open(const struct settings *settings, const atomic_bool *cancelled) {
    struct s3 *s3 = HEAP_NEW(struct s3);
    *s3 = (struct s3){.settings = settings, .is_cancelled = cancelled};
    struct arena *a = &s3->arena;
    struct url url;
    if (!url_parse(a, settings->s3_url, &url)) die("s3_url was not checked");
    char *rest = arena_printf(a, "%s%s", url.path + 1, text_ends_with(url.path, "/") ? "" : "/");
    s3->bucket_url = arena_printf(a, "%s://%s/%s", url.scheme, url.authority, strsep(&rest, "/"));
    s3->folder = rest;

    url.user = settings->s3_access_key;
    url.password = settings->s3_secret_key;
    transfer_open(&s3->transfer, s3->bucket_url, &url, "http,https");
    CURL *easy = s3->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_AWS_SIGV4,
                     arena_printf(a, "aws:amz:%s:s3", settings->s3_region));
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)settings->client_timeout_ms);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 256L * KIB);
    curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, 256L * KIB);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(easy, CURLOPT_XFERINFODATA, s3);
    return s3;
}

void s3_close(struct s3 *s3) {
    if (!s3) return;
    transfer_close(&s3->transfer);
    arena_release(&s3->arena);
    free(s3);
}

const char *s3_escape(struct arena *a, const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    if (!escaped) die("cannot escape a text");
    const char *copy = arena_text(a, escaped);
    curl_free(escaped);
    return copy;
}

/* A request over all its tries. */
struct exchange {
    struct s3 *s3;
    struct s3_request *request;
    struct arena arena;
    int64_t delivered_bytes; /* to the sink */
    int64_t skip_bytes;      /* that the sink already has, if the store ignores Range */
    struct err sink_error;
    bool is_transient;
    int stalls;
};

static size_t on_body(char *bytes, UNUSED size_t one, size_t size, void *context) {
    struct exchange *x = context;
    struct s3_request *request = x->request;
    long status = transfer_status(&x->s3->transfer);
    if (!request->sink.write || (status != 200 && status != 206)) {
        if (request->text.size + size > ANSWER_MAX_BYTES) return 0;
        buffer_add(&request->text, bytes, size);
        return size;
    }
    size_t skipped = status == 200 ? (size_t)SMALLER(x->skip_bytes, (int64_t)size) : 0;
    x->skip_bytes -= (int64_t)skipped;
    x->delivered_bytes += (int64_t)(size - skipped);
    struct err e;
    if (request->sink.write(request->sink.context, bytes + skipped, size - skipped, &e))
        return size;
    x->sink_error = e;
    return 0;
}

static const char *md5_header(struct arena *a, const char *hex) {
    unsigned char md5[MD5_BYTES] = {0};
    char text[2 * MD5_BYTES];
    sodium_hex2bin(md5, sizeof md5, hex, strlen(hex), NULL, NULL, NULL);
    sodium_bin2base64(text, sizeof text, md5, sizeof md5, sodium_base64_VARIANT_ORIGINAL);
    return arena_printf(a, "Content-MD5: %s", text);
}

/* A body with an MD5 is not hashed a second time for the signature, which covers that header. */
static void set_headers(struct exchange *x) {
    const struct s3_request *request = x->request;
    struct transfer *transfer = &x->s3->transfer;
    struct arena *a = &x->arena;
    curl_slist_free_all(transfer->list);
    transfer->list = NULL;
    if (request->md5) {
        transfer_add_to_list(transfer, md5_header(a, request->md5));
        transfer_add_to_list(transfer, "x-amz-content-sha256: UNSIGNED-PAYLOAD");
    } else {
        struct hash hash = sha256_of(request->body ? request->body : "", request->body_size);
        transfer_add_to_list(transfer, arena_printf(a, "x-amz-content-sha256: %s", hash.hex));
    }
    if (request->body) transfer_add_to_list(transfer, "Content-Type: application/octet-stream");
    if (x->delivered_bytes > 0) {
        transfer_add_to_list(transfer,
                             arena_printf(a, "Range: bytes=%lld-", (long long)x->delivered_bytes));
    }
    curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, transfer->list);
}

static void prepare(struct exchange *x) {
    const struct s3 *s3 = x->s3;
    const struct s3_request *request = x->request;
    CURL *easy = s3->transfer.easy;
    const char *url = s3->bucket_url;
    if (request->key) url = arena_printf(&x->arena, "%s/%s%s", url, s3->folder, request->key);
    if (request->query) url = arena_printf(&x->arena, "%s?%s", url, request->query);
    curl_easy_setopt(easy, CURLOPT_URL, url);

    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (request->body) curl_easy_setopt(easy, CURLOPT_POST, 1L);
    if (text_equal(request->method, "HEAD")) curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);

    int64_t stall_ms = request->may_take_long ? LONG_STALL_MS : s3->settings->client_timeout_ms;
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)LARGER(stall_ms / SECOND_MS, 1));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, x);
    set_headers(x);
}

static void read_headers(CURL *easy, struct s3_request *request) {
    curl_off_t length = -1;
    curl_easy_getinfo(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    request->content_length = length;
    struct curl_header *etag = NULL;
    if (curl_easy_header(easy, "ETag", 0, CURLH_HEADER, -1, &etag) != CURLHE_OK) return;
    TEXT_COPY(request->etag, etag->value + (*etag->value == '"'));
    request->etag[strcspn(request->etag, "\"")] = '\0';
}

/* The codes that say more than their status does. */
static const struct {
    const char *code;
    enum err_code error; /* ERR_NONE if another try may work */
    const char *meaning;
} known_errors[] = {
    {"NoSuchKey", ERR_NOT_FOUND, "has no such object"},
    {"NoSuchBucket", ERR_GONE, "has no such bucket; check s3_url"},
    {"InvalidAccessKeyId", ERR_DENIED, "does not know s3_access_key"},
    {"SignatureDoesNotMatch", ERR_DENIED, "refuses the signature; check s3_secret_key"},
    {"AuthorizationHeaderMalformed", ERR_DENIED, "refuses the signature; check s3_region"},
    {"RequestTimeTooSkewed", ERR_DENIED, "says that this machine's clock is wrong"},
    {"PermanentRedirect", ERR_RECEIVER, "has the bucket at another host; check s3_url"},
    {"QuotaExceeded", ERR_QUOTA, "is full"},
    {"BadDigest", ERR_NONE, "received other bytes than were sent"},
    {"IncompleteBody", ERR_NONE, "received only a part of what was sent"},
    {"RequestTimeout", ERR_NONE, "gave up waiting"},
};

static bool fail_by_answer(struct exchange *x, long status, struct err *e) {
    struct arena *a = &x->arena;
    const char *code = xml_find(a, &x->request->text, "Error", "Code");
    for (size_t i = 0; i < COUNT(known_errors); i++) {
        if (!text_equal(code, known_errors[i].code)) continue;
        x->is_transient = known_errors[i].error == ERR_NONE;
        return fail(e, x->is_transient ? ERR_RECEIVER : known_errors[i].error, "the store %s",
                    known_errors[i].meaning);
    }
    if (status == 404 && text_equal(x->request->method, "HEAD"))
        return fail(e, ERR_NOT_FOUND, "the store has no such object");
    if (status == 507) return fail(e, ERR_QUOTA, "the store is full");

    /* The message is the store's own text, so it might repeat a key. */
    const char *message = xml_find(a, &x->request->text, "Error", "Message");
    const struct settings *settings = x->s3->settings;
    if (!message || strstr(message, settings->s3_access_key)) message = "no reason given";
    /* A request to join parts can fail after its status of 200 has been sent. */
    x->is_transient = status < 300 || status >= 500 || status == 408 || status == 429;
    return fail(e, status == 401 || status == 403 ? ERR_DENIED : ERR_RECEIVER,
                "the store answered %ld %s (%s)", status, text_repair(a, code ? code : "", 60),
                text_repair(a, message, 160));
}

static bool try_once(struct exchange *x, struct err *e) {
    struct s3_request *request = x->request;
    struct transfer *transfer = &x->s3->transfer;
    buffer_release(&request->text);
    x->skip_bytes = x->delivered_bytes;
    x->is_transient = false;
    prepare(x);
    CURLcode result = curl_easy_perform(transfer->easy);
    if (x->sink_error.code != ERR_NONE)
        return fail(e, x->sink_error.code, "%s", x->sink_error.text);

    long status = transfer_status(transfer);
    if (result != CURLE_OK && status < 400) {
        x->stalls += result == CURLE_OPERATION_TIMEDOUT;
        x->is_transient = result != CURLE_PEER_FAILED_VERIFICATION;
        return fail(e, ERR_RECEIVER, "the store cannot be reached: %s", curl_easy_strerror(result));
    }
    if (status < 200 || status > 299) return fail_by_answer(x, status, e);
    if (request->root && !xml_walk(&request->text, request->root, NULL, NULL))
        return fail_by_answer(x, status, e);
    read_headers(transfer->easy, request);
    return true;
}

/* Waits for as long as the store asks, or else for about `wait_ms`. */
static void back_off(const struct s3 *s3, int64_t wait_ms) {
    curl_off_t asked_s = 0;
    curl_easy_getinfo(s3->transfer.easy, CURLINFO_RETRY_AFTER, &asked_s);
    wait_ms = wait_ms * (80 + randombytes_uniform(40)) / 100;
    wait_ms = LARGER(wait_ms, SMALLER(asked_s, WAIT_MAX_MS / SECOND_MS) * SECOND_MS);
    int64_t until_ms = clock_monotonic_ms() + wait_ms;
    while (!is_cancelled(s3) && clock_monotonic_ms() < until_ms) usleep(20000);
}

bool s3_send(struct s3 *s3, struct s3_request *request, struct err *e) {
    struct exchange x = {.s3 = s3, .request = request};
    for (int tries = 1;; tries++) {
        if (is_cancelled(s3)) return fail(e, ERR_RECEIVER, "the server is stopping");
        int64_t delivered_before = x.delivered_bytes;
        bool ok = try_once(&x, e);
        arena_release(&x.arena);
        if (x.delivered_bytes > delivered_before) { /* a download that gets on may break often */
            tries = 1;
            x.stalls = 0;
        }
        if (ok || !x.is_transient || tries == TRIES_MAX || x.stalls > STALLS_MAX) return ok;
        back_off(s3, FIRST_WAIT_MS << (tries - 1));
    }
}
