/* WebDAV's LOCK and UNLOCK, and the If header with which a client uses a lock. */
#include <string.h>

#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "app/ingest/dav_locking.h"
#include "http/dav_if.h"
#include "http/dav_xml.h"
#include "store/ingest/dav_locks.h"

static bool has_lock(const struct dav_lock_list *locks, const char *path, const char *token) {
    for (size_t i = 0; i < locks->count; i++) {
        const struct dav_lock *lock = &locks->items[i];
        if (text_equal(lock->token, token)) return dav_lock_covers(lock, path);
    }
    return false;
}

/* Whether the resource has that ETag or lock. One outside the tree has neither. */
static bool has_state(struct request *r, const struct dav_lock_list *locks,
                      const struct dav_if_condition *c, bool *has, struct err *e) {
    const char *path = c->url ? dav_path_of_url(r, c->url) : dav_path(r);
    const char *etag = NULL;
    struct path_entry entry;
    *has = false;
    if (!path) return true;
    if (!allow_missing(dav_tree_find(dav_tree_of(r), path, &entry, e), e)) return false;
    if (entry.is_folder && !dav_tree_folder_etag(dav_tree_of(r), &etag, e)) return false;
    if (entry.key && !entry.is_folder) etag = dav_entry_etag(&entry);

    /* A lost file matches any ETag, so that nothing keeps a client from repairing it. */
    *has = c->is_etag ? entry.is_lost || text_equal(etag, c->value)
                      : has_lock(locks, path_as_folder(r->arena, &entry.path), c->value);
    return true;
}

bool dav_check_if(struct request *r, struct err *e) {
    struct dav_if header;
    struct dav_lock_list locks;
    if (!dav_if_parse(r->arena, http_header(r->http, "If"), &header, e)) return false;
    if (header.count == 0) return true;
    if (!dav_locks_list(r->db, r->caller.user.key, &locks, e)) return false;

    bool is_list_true = true;
    for (size_t i = 0; i < header.count; i++) {
        const struct dav_if_condition *c = &header.conditions[i];
        bool has = false;
        if (!has_state(r, &locks, c, &has, e)) return false;
        is_list_true &= has != c->is_negated;
        if (c->ends_list && is_list_true) return true;
        is_list_true |= c->ends_list;
    }
    return fail(e, ERR_PRECONDITION,
                "The If header does not hold: the file has changed, or the lock has ended.");
}

void dav_add_active_lock(struct buffer *xml, struct request *r, const struct dav_lock *lock) {
    size_t length = strlen(lock->root) - !lock->is_folder; /* a file's URL ends in no slash */
    buffer_printf(xml,
                  "<D:activelock><D:locktype><D:write/></D:locktype>"
                  "<D:lockscope><D:%s/></D:lockscope><D:depth>%s</D:depth>%s"
                  "<D:timeout>Second-%lld</D:timeout><D:locktoken><D:href>%s</D:href></D:locktoken>"
                  "<D:lockroot><D:href>%s</D:href></D:lockroot></D:activelock>",
                  lock->is_shared ? "shared" : "exclusive", lock->is_deep ? "infinity" : "0",
                  lock->holder, (long long)(lock->left_ms / SECOND_MS), lock->token,
                  dav_href(r, arena_copy(r->arena, lock->root, length)));
}

/* The first wish of the Timeout header, such as "Second-600". The server may choose any time. */
static int64_t timeout_of(struct request *r) {
    const char *wish = text_after(http_header(r->http, "Timeout"), "Second-");
    int64_t seconds = 0;
    if (!wish || !text_to_count(arena_copy(r->arena, wish, strcspn(wish, ", ")), &seconds))
        return DAV_LOCK_MAX_MS;
    return SMALLER(LARGER(seconds, 1), DAV_LOCK_MAX_MS / SECOND_MS) * SECOND_MS;
}

bool handle_dav_lock(struct request *r, struct err *e) {
    struct dav_body body;
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &body, e) || !dav_check_if(r, e))
        return false;

    struct dav_tree tree = dav_tree_of(r);
    struct dav_lock lock = {.is_deep = !text_equal(http_header(r->http, "Depth"), "0"),
                            .is_shared = body.wants_shared_lock,
                            .holder = body.lock_holder,
                            .left_ms = timeout_of(r)};
    bool is_refresh = r->text.size == 0 && tree.tokens;
    bool is_new = false;
    if (!(is_refresh ? dav_locking_refresh(tree, dav_path(r), &lock, e)
                     : dav_locking_acquire(tree, dav_path(r), &lock, &is_new, e))) {
        return false;
    }
    reply_header(r, "Lock-Token", arena_printf(r->arena, "<%s>", lock.token));
    buffer_add_text(&r->reply.body, DAV_XML_HEAD "<D:prop xmlns:D=\"DAV:\"><D:lockdiscovery>");
    dav_add_active_lock(&r->reply.body, r, &lock);
    return reply_text(r, DAV_XML_TYPE, "</D:lockdiscovery></D:prop>\n") &&
           reply_empty(r, is_new ? 201 : 200);
}

bool handle_dav_unlock(struct request *r, struct err *e) {
    struct dav_tree tree = dav_tree_of(r);
    tree.tokens = http_header(r->http, "Lock-Token");
    if (!tree.tokens) return fail(e, ERR_INVALID, "UNLOCK needs a Lock-Token header.");
    return dav_locking_release(tree, dav_path(r), e) && reply_empty(r, 204);
}
