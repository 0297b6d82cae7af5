/* WebDAV's folders, renames, copies and deletions. */
#include "api/core/reply.h"
#include "api/dav/dav.h"

bool handle_dav_options(struct request *r, UNUSED struct err *e) {
    reply_header(r, "DAV", "1, 2");
    reply_header(r, "MS-Author-Via", "DAV");
    reply_header(
        r, "Allow",
        "OPTIONS, PROPFIND, PROPPATCH, GET, HEAD, PUT, MKCOL, COPY, MOVE, DELETE, LOCK, UNLOCK");
    return reply_empty(r, 200);
}

bool handle_dav_make_folder(struct request *r, struct err *e) {
    struct path_entry folder;
    if (r->http->body_bytes > 0) return fail(e, ERR_MEDIA_TYPE, "Send MKCOL without a body.");
    if (!dav_check_if(r, e) || !dav_tree_make_folder(dav_tree_of(r), dav_path(r), e) ||
        !dav_tree_find(dav_tree_of(r), dav_path(r), &folder, e)) {
        return false;
    }
    dav_reply_file_id(r, &folder);
    return reply_empty(r, 201);
}

bool handle_dav_delete(struct request *r, struct err *e) {
    return dav_check_if(r, e) && dav_tree_delete(dav_tree_of(r), dav_path(r), e) &&
           reply_empty(r, 204);
}

static bool parse_transfer(struct request *r, struct path_entry *from, struct dav_destination *to,
                           struct err *e) {
    return dav_tree_find(dav_tree_of(r), dav_path(r), from, e) && dav_parse_destination(r, to, e) &&
           dav_check_if(r, e);
}

bool handle_dav_move(struct request *r, struct err *e) {
    struct path_entry from;
    struct dav_destination to;
    return parse_transfer(r, &from, &to, e) && dav_tree_move(dav_tree_of(r), &from, &to, e) &&
           reply_empty(r, to.is_new ? 201 : 204);
}

bool handle_dav_copy(struct request *r, struct err *e) {
    struct path_entry from;
    struct dav_destination to;
    bool is_deep = !text_equal(http_header(r->http, "Depth"), "0");
    return parse_transfer(r, &from, &to, e) &&
           dav_tree_copy(dav_tree_of(r), &from, is_deep, &to, e) &&
           reply_empty(r, to.is_new ? 201 : 204);
}
