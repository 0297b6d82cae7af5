/* Stores an object, in one request or in parts. A part is held in memory, since its MD5 goes ahead
 * of it and a retry must send the same bytes. */
#include <pthread.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/text.h"
#include "publish/s3/request.h"
#include "publish/s3/xml.h"

/* S3 takes up to 10,000 parts of at least 5 MiB. R2 also wants all but the last of one size. */
#define PART_BYTES (8 * MIB)
#define PARTS_MAX 10000

struct part {
    char *bytes;
    size_t size;
    int number;
};

struct upload {
    struct s3 *s3;
    const char *key;
    struct arena arena;
    const char *id_query; /* "uploadId=..."; NULL for a single request */
    struct buffer part_list;
    bool is_confirmed;

    /* A thread sends this part while the caller's reads the next. */
    const struct part *sending;
    pthread_t thread;
    struct err error;
};

static bool fill(struct part *part, struct source source, size_t size, struct err *e) {
    for (part->size = 0; part->size < size;) {
        size_t count = size - part->size;
        if (!source.read(source.context, part->bytes + part->size, &count, e)) return false;
        if (count == 0) return fail(e, ERR_IO, "the file ended early");
        part->size += count;
    }
    return true;
}

static bool send_part(struct upload *u, const struct part *part, struct err *e) {
    struct digest *digest = digest_open(DIGEST_MD5);
    digest_add(digest, part->bytes, part->size);
    struct hash md5 = digest_result(digest);
    digest_close(digest);

    struct s3_request request = {"PUT", u->key, .body = part->bytes, .body_size = part->size,
                                 .md5 = md5.hex};
    struct arena arena = {0};
    if (u->id_query)
        request.query = arena_printf(&arena, "partNumber=%d&%s", part->number, u->id_query);
    bool ok = s3_send(u->s3, &request, e);
    arena_release(&arena);
    buffer_release(&request.text);

    u->is_confirmed &= text_equal_any_case(request.etag, md5.hex);
    buffer_printf(&u->part_list, "<Part><PartNumber>%d</PartNumber><ETag>\"", part->number);
    buffer_add_markup(&u->part_list, request.etag);
    buffer_add_text(&u->part_list, "\"</ETag></Part>");
    return ok;
}

static void *send_in_background(void *context) {
    struct upload *u = context;
    if (send_part(u, u->sending, &u->error)) u->error.code = ERR_NONE;
    return NULL;
}

static bool wait_for_part(struct upload *u, struct err *e) {
    if (u->sending) pthread_join(u->thread, NULL);
    u->sending = NULL;
    return u->error.code == ERR_NONE || fail(e, u->error.code, "%s", u->error.text);
}

static bool send_parts(struct upload *u, struct source source, struct err *e) {
    int64_t part_bytes = LARGER(PART_BYTES, source.size_bytes / PARTS_MAX + 1);
    struct part parts[2] = {{.bytes = heap_new((size_t)part_bytes)},
                            {.bytes = heap_new((size_t)part_bytes)}};
    bool ok = true;
    int number = 1;
    for (int64_t left = source.size_bytes; ok && left > 0; left -= part_bytes) {
        struct part *part = &parts[number % 2];
        part->number = number++;
        ok = fill(part, source, (size_t)SMALLER(left, part_bytes), e);
        ok = wait_for_part(u, e) && ok;
        if (!ok) break;
        u->sending = part;
        if (pthread_create(&u->thread, NULL, send_in_background, u) != 0) {
            u->sending = NULL;
            ok = fail(e, ERR_BUSY, "cannot start a thread");
        }
    }
    ok = wait_for_part(u, e) && ok;
    free(parts[0].bytes);
    free(parts[1].bytes);
    return ok;
}

static bool begin_parts(struct upload *u, struct err *e) {
    struct s3_request request = {"POST", u->key, "uploads=", .body = "",
                                 .root = "InitiateMultipartUploadResult"};
    bool ok = s3_send(u->s3, &request, e);
    const char *id = xml_find(&u->arena, &request.text, request.root, "UploadId");
    buffer_release(&request.text);
    if (!ok) return false;
    if (!id) return fail(e, ERR_RECEIVER, "the store gave the upload no id");
    u->id_query = arena_printf(&u->arena, "uploadId=%s", s3_escape(&u->arena, id));
    buffer_add_text(&u->part_list, "<CompleteMultipartUpload>");
    return true;
}

/* Stores differ in the ETag of a joined object, so its size is checked in place of that. */
static bool join_parts(struct upload *u, int64_t size_bytes, struct err *e) {
    buffer_add_text(&u->part_list, "</CompleteMultipartUpload>");
    struct s3_request request = {"POST",
                                 u->key,
                                 u->id_query,
                                 u->part_list.bytes,
                                 u->part_list.size,
                                 .root = "CompleteMultipartUploadResult",
                                 .may_take_long = true};
    int64_t stored_bytes = 0;
    bool ok =
        s3_send(u->s3, &request, e) && allow_missing(s3_size(u->s3, u->key, &stored_bytes, e), e);
    buffer_release(&request.text);
    u->is_confirmed &= stored_bytes == size_bytes;
    return ok;
}

static bool put_in_parts(struct upload *u, struct source source, struct err *e) {
    if (!begin_parts(u, e)) return false;
    if (send_parts(u, source, e) && join_parts(u, source.size_bytes, e)) return true;

    struct s3_request request = {"DELETE", u->key, .query = u->id_query};
    struct err ignored; /* s3_abort_uploads gets another chance */
    if (!s3_send(u->s3, &request, &ignored)) ignored.code = ERR_NONE;
    buffer_release(&request.text);
    return false;
}

static bool put_whole(struct upload *u, struct source source, struct err *e) {
    struct part part = {.bytes = heap_new((size_t)source.size_bytes + 1)};
    bool ok = fill(&part, source, (size_t)source.size_bytes, e) && send_part(u, &part, e);
    free(part.bytes);
    return ok;
}

bool s3_put(struct s3 *s3, const char *key, struct source source, bool *is_confirmed,
            struct err *e) {
    struct upload u = {.s3 = s3, .key = key, .is_confirmed = true};
    bool ok = (source.size_bytes > 2 * PART_BYTES ? put_in_parts : put_whole)(&u, source, e);
    *is_confirmed = ok && u.is_confirmed;
    buffer_release(&u.part_list);
    arena_release(&u.arena);
    return ok;
}
