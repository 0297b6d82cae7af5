/* WebDAV's folders, renames, deletions and locks. */
#include <string.h>

#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "app/ingest/path_ingest.h"
#include "app/ingest/path_quota.h"
#include "base/id.h"
#include "http/fields.h"
#include "store/ingest/paths.h"

#define ROOT_KEY (-1)
#define LOCK_SCHEME "urn:sleetgarden:lock:"

static bool look_at(struct request *r, const char *text, struct path_entry *entry, struct err *e) {
    struct path path = {.owner_key = r->caller.user.key, .source = SOURCE_DAV};
    if (!path_parse(r->arena, text, &path, e)) return false;
    *entry = (struct path_entry){ROOT_KEY, path, true, .modified_ms = db_now_ms(r->db)};
    return !*path.name || allow_missing(paths_find(r->db, &path, entry, e), e);
}

bool dav_look(struct request *r, struct path_entry *entry, struct err *e) {
    return look_at(r, r->params[0] ? r->params[0] : "", entry, e);
}

bool dav_find(struct request *r, struct path_entry *entry, struct err *e) {
    return dav_look(r, entry, e) &&
           (entry->key || fail(e, ERR_NOT_FOUND, "There is no file or folder at this path."));
}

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

const char *dav_etag(const struct path_entry *file) {
    if (file->is_lost) return "lost";
    return file->sha256 ? file->sha256 : "empty";
}

struct path_entry dav_as_listed(const struct path_entry *entry) {
    struct path_entry listed = *entry;
    if (entry->is_lost) {
        listed.size_bytes = entry->size_bytes == 1 ? 2 : 1;
        listed.modified_ms = 0;
        listed.md5 = listed.sha1 = NULL;
    }
    return listed;
}

bool dav_within_quota(struct request *r, step_fn *change, struct err *e) {
    int64_t owner_key = r->caller.user.key;
    int64_t used_before = 0;
    return path_quota_used(r->db, owner_key, &used_before, e) && change(r, e) &&
           path_quota_check_growth(r->db, r->library, owner_key, used_before, e);
}

static bool create(struct request *r, struct path_entry *entry, bool is_folder, struct err *e) {
    entry->is_folder = is_folder;
    entry->modified_ms = db_now_ms(r->db);
    entry->left_out = is_folder ? NULL : "The file is empty.";
    return paths_save(r->db, entry, e);
}

bool dav_make_parents(struct request *r, const struct path *path, struct err *e) {
    struct path_entry parent;
    for (const char *folder = path->folder;; folder = parent.path.folder) {
        if (!look_at(r, folder, &parent, e)) return false;
        if (parent.key) break;
        if (!create(r, &parent, true, e)) return false;
    }
    return parent.is_folder ||
           fail(e, ERR_CONFLICT, "A part of this path is a file, not a folder.");
}

bool handle_dav_options(struct request *r, UNUSED struct err *e) {
    reply_header(r, "DAV", "1, 2");
    reply_header(r, "MS-Author-Via", "DAV");
    reply_header(r, "Allow",
                 "OPTIONS, PROPFIND, PROPPATCH, GET, HEAD, PUT, MKCOL, MOVE, DELETE, LOCK, UNLOCK");
    return reply_empty(r, 200);
}

static bool make_folder(struct request *r, struct err *e) {
    struct path_entry entry;
    struct path_entry parent;
    if (r->http->body_bytes > 0) return fail(e, ERR_MEDIA_TYPE, "Send MKCOL without a body.");
    if (!dav_look(r, &entry, e) || !look_at(r, entry.path.folder, &parent, e)) return false;
    if (entry.key) return fail(e, ERR_METHOD, "There is a file or folder at this path already.");
    if (!parent.is_folder) return fail(e, ERR_CONFLICT, "Make the folder above this one first.");
    return create(r, &entry, true, e) && reply_empty(r, 201);
}

bool handle_dav_make_folder(struct request *r, struct err *e) {
    return dav_within_quota(r, make_folder, e);
}

bool handle_dav_delete(struct request *r, struct err *e) {
    struct path_entry entry;
    return dav_find(r, &entry, e) &&
           (entry.key != ROOT_KEY || fail(e, ERR_DENIED, "The top folder cannot be deleted.")) &&
           paths_delete(r->db, &entry.path, e) && reply_empty(r, 204);
}

/* The host is not compared: behind a proxy it is one that the server may never have heard of. */
static bool look_at_destination(struct request *r, struct path_entry *entry, struct err *e) {
    const char *url = http_header(r->http, "Destination");
    const char *authority = url && *url != '/' ? strstr(url, "://") : NULL;
    const char *path = text_after(authority ? strchr(authority + 3, '/') : url, "/dav/");
    if (!path) return fail(e, ERR_INVALID, "MOVE needs a Destination header below /dav/.");
    return look_at(r, http_decode(r->arena, path, strlen(path), false), entry, e);
}

static bool check_move(struct request *r, const struct path_entry *from,
                       const struct path_entry *to, struct err *e) {
    const char *source = path_as_folder(r->arena, &from->path);
    const char *target = path_as_folder(r->arena, &to->path);
    if (text_after(source, target) || text_after(target, source))
        return fail(e, ERR_DENIED, "Nothing can be moved into itself, or onto its own folder.");
    if (to->key && text_equal_any_case(http_header(r->http, "Overwrite"), "F"))
        return fail(e, ERR_PRECONDITION, "There is something at the destination already.");
    return !path_is_junk(source) || path_is_junk(target) ||
           fail(e, ERR_CONFLICT,
                "The bytes of system files are not kept. Send the file again under its new name.");
}

static bool move(struct request *r, struct err *e) {
    struct path_entry from;
    struct path_entry to;
    return dav_find(r, &from, e) && look_at_destination(r, &to, e) &&
           check_move(r, &from, &to, e) && paths_delete(r->db, &to.path, e) &&
           dav_make_parents(r, &to.path, e) && path_ingest_move(r->db, &from, &to.path, e) &&
           reply_empty(r, to.key ? 204 : 201);
}

bool handle_dav_move(struct request *r, struct err *e) {
    return dav_within_quota(r, move, e);
}

/* A refresh names its token in the If header. */
static const char *lock_id(struct request *r) {
    const char *condition = http_header(r->http, "If");
    const char *id = text_after(condition ? strstr(condition, LOCK_SCHEME) : NULL, LOCK_SCHEME);
    if (id) id = arena_copy(r->arena, id, strcspn(id, ">"));
    return id_is_valid(id) ? id : id_new(r->arena);
}

/* Finder and Windows write only where they can lock. A lock keeps nobody out, and need not: a
 * second writer adds a photo and harms none. */
static bool lock(struct request *r, struct err *e) {
    struct path_entry entry;
    if (!dav_look(r, &entry, e)) return false;
    int status = entry.key ? 200 : 201;
    if (!entry.key && !(dav_make_parents(r, &entry.path, e) && create(r, &entry, false, e)))
        return false;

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
    return reply_text(r, DAV_XML_TYPE, NULL) && reply_empty(r, status);
}

bool handle_dav_lock(struct request *r, struct err *e) {
    return dav_within_quota(r, lock, e);
}

bool handle_dav_unlock(struct request *r, UNUSED struct err *e) {
    return reply_empty(r, 204);
}
