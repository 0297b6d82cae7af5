/* What `backup` fetches: the database at one moment, and then the files that it names. */
#include <unistd.h>

#include "api/handlers.h"
#include "api/params.h"
#include "api/reply.h"
#include "base/id.h"
#include "store/copy.h"

bool backup_send_database(struct request *r, struct err *e) {
    struct http_entity entity = {.etag = id_new(r->arena)};
    const char *path = arena_printf(r->arena, "%s/copy-%s.db", r->settings->data, entity.etag);
    if (copy_make(r->db, path, &entity.fd, &entity.size, e)) {
        return reply_entity(r, "application/vnd.sqlite3", entity);
    }
    if (entity.fd >= 0) close(entity.fd);
    return false;
}

/* By its key, since its row may have gone since the database was copied. */
bool backup_send_file(struct request *r, struct err *e) {
    struct blob blob = {.key = r->params[0]};
    if (!blob_holds_upload(blob.key)) return fail(e, ERR_NOT_FOUND, "That is no storage key.");
    if (!query_count(r, "size", &blob.size_bytes, e)) return false;

    struct http_entity entity = {.etag = blob.key, .size = blob.size_bytes};
    return blob_open(r->library->blobs, blob, &entity.fd, e) &&
           reply_entity(r, "application/octet-stream", entity);
}
