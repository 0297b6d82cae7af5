/* The requests that read, list and delete objects. */
#include <string.h>

#include "base/text.h"
#include "publish/s3/request.h"
#include "publish/s3/xml.h"

static bool send_and_release(struct s3 *s3, struct s3_request *request, struct err *e) {
    bool ok = s3_send(s3, request, e);
    buffer_release(&request->text);
    return ok;
}

bool s3_create_bucket(struct s3 *s3, struct err *e) {
    struct arena arena = {0};
    const char *region = s3->settings->s3_region;
    const char *body = text_equal(region, "us-east-1") /* which S3 refuses to be told */
                           ? ""
                           : arena_printf(&arena,
                                          "<CreateBucketConfiguration><LocationConstraint>%s"
                                          "</LocationConstraint></CreateBucketConfiguration>",
                                          region);
    struct s3_request request = {"PUT", .body = body, .body_size = strlen(body)};
    bool ok = send_and_release(s3, &request, e);
    arena_release(&arena);
    return ok || fail(e, e->code, "the bucket does not exist, and cannot be made: %s", e->text);
}

bool s3_get(struct s3 *s3, const char *key, struct sink sink, struct err *e) {
    return send_and_release(s3, &(struct s3_request){"GET", key, .sink = sink}, e);
}

bool s3_size(struct s3 *s3, const char *key, int64_t *size_bytes, struct err *e) {
    struct s3_request request = {.method = "HEAD", .key = key};
    bool ok = send_and_release(s3, &request, e);
    *size_bytes = request.content_length;
    return ok;
}

bool s3_delete(struct s3 *s3, const char *key, struct err *e) {
    struct s3_request request = {.method = "DELETE", .key = key};
    return allow_missing(send_and_release(s3, &request, e), e);
}

/* One page of a listing, of objects or of unfinished uploads. */
struct listing_page {
    struct s3 *s3;
    struct arena arena;
    s3_visitor *visit;
    void *context;
    bool has_enough;

    const char *key; /* of the entry that is being read; NULL if it lies outside the folder */
    int64_t size_bytes;
    const char *upload_id;
    bool is_truncated;
    const char *next_token;
    struct err error;
};

static void abort_upload(struct listing_page *page) {
    const char *id = s3_escape(&page->arena, page->upload_id);
    struct s3_request request = {"DELETE", page->key,
                                 .query = arena_printf(&page->arena, "uploadId=%s", id)};
    page->has_enough = !send_and_release(page->s3, &request, &page->error);
}

static void on_element(void *context, const char *name, const char *text) {
    struct listing_page *page = context;
    struct arena *a = &page->arena;
    if (text_equal(name, "Key")) page->key = arena_text(a, text_after(text, page->s3->folder));
    if (text_equal(name, "Size") && !text_to_count(text, &page->size_bytes)) page->size_bytes = -1;
    if (text_equal(name, "UploadId")) page->upload_id = arena_text(a, text);
    if (text_equal(name, "IsTruncated")) page->is_truncated = text_equal(text, "true");
    if (text_equal(name, "NextContinuationToken")) page->next_token = arena_text(a, text);
    if (!page->key || page->has_enough) return;

    if (text_equal(name, "Contents") && page->visit)
        page->has_enough = !page->visit(page->context, page->key, page->size_bytes);
    if (text_equal(name, "Upload") && page->upload_id) abort_upload(page);
}

static bool read_page(struct listing_page *page, const char *query, const char *root,
                      struct err *e) {
    struct s3_request request = {"GET", .query = query, .root = root};
    bool ok = s3_send(page->s3, &request, e);
    if (ok) xml_walk(&request.text, root, on_element, page);
    buffer_release(&request.text);
    return ok;
}

static const char *escaped_prefix(struct listing_page *page, const char *prefix) {
    return s3_escape(&page->arena, arena_printf(&page->arena, "%s%s", page->s3->folder, prefix));
}

bool s3_list(struct s3 *s3, const char *prefix, s3_visitor *visit, void *context, struct err *e) {
    struct buffer token = {0};
    bool ok = true;
    for (bool has_more = true; ok && has_more;) {
        struct listing_page page = {.s3 = s3, .visit = visit, .context = context};
        struct arena *a = &page.arena;
        const char *query = arena_printf(a, "list-type=2&prefix=%s", escaped_prefix(&page, prefix));
        if (token.size > 0)
            query = arena_printf(a, "continuation-token=%s&%s", s3_escape(a, token.bytes), query);
        ok = read_page(&page, query, "ListBucketResult", e);

        has_more = ok && page.is_truncated && !page.has_enough;
        if (has_more &&
            (!page.next_token || !*page.next_token || text_equal(page.next_token, token.bytes))) {
            ok = fail(e, ERR_RECEIVER, "the store's listing does not say how it goes on");
        }
        buffer_release(&token);
        if (page.next_token) buffer_add_text(&token, page.next_token);
        arena_release(a);
    }
    buffer_release(&token);
    return ok;
}

/* One page is enough: a kill leaves only a few uploads, and the next start takes any others. */
bool s3_abort_uploads(struct s3 *s3, const char *prefix, struct err *e) {
    struct listing_page page = {.s3 = s3};
    const char *query =
        arena_printf(&page.arena, "prefix=%s&uploads=", escaped_prefix(&page, prefix));
    bool ok = read_page(&page, query, "ListMultipartUploadsResult", e) &&
              (!page.has_enough || fail(e, page.error.code, "%s", page.error.text));
    arena_release(&page.arena);
    return ok;
}
