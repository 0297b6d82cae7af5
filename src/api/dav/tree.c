/* WebDAV's folders, renames, deletions and locks. */
#include <string.h>

#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "base/id.h"
#include "http/fields.h"

#define LOCK_SCHEME "urn:sleetgarden:lock:"

const char *dav_href(struct arena *a, const struct path_entry *entry) {
    char *encoded =
        http_encode(a, (entry->is_folder ? path_as_folder : path_text)(a, &entry->path));
    char *end = encoded;
    for (const char *at = encoded; *at;) {
        bool is_slash = text_after(at, "%2F");
        *end++ = (char)(is_slash ? '/' : *at);
        at += is_slash ? 3 : 1;
    }
    return arena_printf(a, "/dav/%.*s", (int)(end - encoded), encoded);
}

bool handle_dav_options(struct request *r, UNUSED struct err *e) {
    reply_header(r, "DAV", "1, 2");
    reply_header(r, "MS-Author-Via", "DAV");
    reply_header(r, "Allow",
                 "OPTIONS, PROPFIND, PROPPATCH, GET, HEAD, PUT, MKCOL, MOVE, DELETE, LOCK, UNLOCK");
    return reply_empty(r, 200);
}

bool handle_dav_make_folder(struct request *r, struct err *e) {
    if (r->http->body_bytes > 0) return fail(e, ERR_MEDIA_TYPE, "Send MKCOL without a body.");
    return dav_tree_make_folder(dav_tree_of(r), dav_path(r), e) && reply_empty(r, 201);
}

bool handle_dav_delete(struct request *r, struct err *e) {
    return dav_tree_delete(dav_tree_of(r), dav_path(r), e) && reply_empty(r, 204);
}

/* The URL's host is ignored, because behind a proxy the server may not know its public name. */
static bool parse_destination(struct request *r, const char **path, struct err *e) {
    const char *url = http_header(r->http, "Destination");
    const char *authority = url && *url != '/' ? strstr(url, "://") : NULL;
    const char *encoded = text_after(authority ? strchr(authority + 3, '/') : url, "/dav/");
    if (!encoded) return fail(e, ERR_INVALID, "MOVE needs a Destination header below /dav/.");
    *path = http_decode(r->arena, encoded, strlen(encoded), false);
    return true;
}

bool handle_dav_move(struct request *r, struct err *e) {
    struct path_entry from;
    const char *to = NULL;
    bool may_overwrite = !text_equal_any_case(http_header(r->http, "Overwrite"), "F");
    bool is_new = false;
    return dav_tree_find(dav_tree_of(r), dav_path(r), &from, e) && parse_destination(r, &to, e) &&
           dav_tree_move(dav_tree_of(r), &from, to, may_overwrite, &is_new, e) &&
           reply_empty(r, is_new ? 201 : 204);
}

/* A client that refreshes a lock names its token in the If header, and gets the same one back. */
static const char *lock_id(struct request *r) {
    const char *condition = http_header(r->http, "If");
    const char *id = text_after(condition ? strstr(condition, LOCK_SCHEME) : NULL, LOCK_SCHEME);
    if (id) id = arena_copy(r->arena, id, strcspn(id, ">"));
    return id_is_valid(id) ? id : id_new(r->arena);
}

/* Finder and Windows write only where they can lock, so every LOCK is granted. Nothing is really
 * locked, and nothing needs to be: a second writer adds a photo and overwrites none. */
bool handle_dav_lock(struct request *r, struct err *e) {
    struct path_entry entry;
    bool is_new = false;
    if (!dav_tree_touch(dav_tree_of(r), dav_path(r), &entry, &is_new, e)) return false;

    const char *id = lock_id(r);
    reply_header(r, "Lock-Token", arena_printf(r->arena, "<" LOCK_SCHEME "%s>", id));
    buffer_printf(&r->reply.body,
                  DAV_XML_HEAD "<D:prop xmlns:D=\"DAV:\"><D:lockdiscovery><D:activelock>"
                               "<D:locktype><D:write/></D:locktype>"
                               "<D:lockscope><D:exclusive/></D:lockscope>"
                               "<D:depth>%s</D:depth><D:timeout>Second-3600</D:timeout>"
                               "<D:locktoken><D:href>" LOCK_SCHEME "%s</D:href></D:locktoken>"
                               "<D:lockroot><D:href>%s</D:href></D:lockroot>"
                               "</D:activelock></D:lockdiscovery></D:prop>\n",
                  text_equal(http_header(r->http, "Depth"), "0") ? "0" : "infinity", id,
                  dav_href(r->arena, &entry));
    return reply_text(r, DAV_XML_TYPE, NULL) && reply_empty(r, is_new ? 201 : 200);
}

bool handle_dav_unlock(struct request *r, UNUSED struct err *e) {
    return reply_empty(r, 204);
}
