/* The routes that the `backup` command calls: a copy of the database at one moment, the files that
 * the copy names, and the list of places in which the library has backups. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "base/id.h"
#include "store/db/copy.h"
#include "store/maintenance/backup_places.h"

bool handle_backup_send_database(struct request *r, struct err *e) {
    struct http_entity entity = {.etag = id_new(r->arena)};
    return copy_make(r->db, r->settings->data, &entity.fd, &entity.size, e) &&
           reply_entity(r, "application/vnd.sqlite3", entity);
}

/* Sends a file by its storage key, since its row may have been deleted after the database was
 * copied. */
bool handle_backup_send_file(struct request *r, struct err *e) {
    struct blob blob = {.key = r->params[0]};
    if (!blob_holds_upload(blob.key)) return fail(e, ERR_NOT_FOUND, "That is no storage key.");
    if (!query_count(r, "size", &blob.size_bytes, e)) return false;

    struct http_entity entity = {.etag = blob.key, .size = blob.size_bytes};
    return blob_open(r->library->blobs, blob, &entity.fd, e) &&
           reply_entity(r, "application/octet-stream", entity);
}

bool handle_backup_list_places(struct request *r, struct err *e) {
    bool are_unknown = false;
    json_t *places = NULL;
    return backup_places_are_unknown(r->db, &are_unknown, e) &&
           backup_places_list(r->db, &places, e) &&
           reply_data(r, 200,
                      json_pack("{sb so}", "hasUnknownPlaces", are_unknown, "places", places));
}

bool handle_backup_add_place(struct request *r, struct err *e) {
    const char *path = NULL;
    const char *mount_point = NULL;
    if (!body_needs_text(r, "path", &path, e) || !body_text(r, "mountPoint", &mount_point, e))
        return false;
    if (*path != '/') return fail(e, ERR_INVALID, "\"path\" must start with a slash.");
    return backup_places_save(r->db, path, mount_point, e) && backup_places_mark_known(r->db, e) &&
           reply_empty(r, 204);
}
