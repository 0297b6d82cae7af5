#include "api/dav/multistatus.h"

#include "app/ingest/dav_locking.h"
#include "base/clock.h"
#include "store/db/meta.h"
#include "store/ingest/dav_locks.h"
#include "store/ingest/dav_properties.h"

#define LOCK_ENTRY(scope) \
    "<D:lockentry><D:lockscope><D:" scope "/></D:lockscope>" \
    "<D:locktype><D:write/></D:locktype></D:lockentry>"

/* clang-format off */
enum live {
    TYPE, NAME, LENGTH, MODIFIED, CREATED, ETAG, SUPPORTED_LOCKS, LOCKS, CHECKSUMS,
    ID, FILE_ID, PERMISSIONS, SIZE, FINGERPRINT, HAS_PREVIEW, /* these only when asked for by name */
    LIVE_COUNT
};
static const struct {
    const char *prefix; /* as MULTISTATUS_HEAD declares it */
    const char *space;
    const char *name;
} live_properties[LIVE_COUNT] = {
    [TYPE]            = {"D", "DAV:", "resourcetype"},
    [NAME]            = {"D", "DAV:", "displayname"},
    [LENGTH]          = {"D", "DAV:", "getcontentlength"},
    [MODIFIED]        = {"D", "DAV:", "getlastmodified"},
    [CREATED]         = {"D", "DAV:", "creationdate"},
    [ETAG]            = {"D", "DAV:", "getetag"},
    [SUPPORTED_LOCKS] = {"D", "DAV:", "supportedlock"},
    [LOCKS]           = {"D", "DAV:", "lockdiscovery"},
    [CHECKSUMS]       = {"oc", OWNCLOUD, "checksums"},
    [ID]              = {"oc", OWNCLOUD, "id"},
    [FILE_ID]         = {"oc", OWNCLOUD, "fileid"},
    [PERMISSIONS]     = {"oc", OWNCLOUD, "permissions"},
    [SIZE]            = {"oc", OWNCLOUD, "size"},
    [FINGERPRINT]     = {"oc", OWNCLOUD, "data-fingerprint"},
    [HAS_PREVIEW]     = {"nc", NEXTCLOUD, "has-preview"},
};
/* clang-format on */

struct response {
    struct request *request;
    const struct tree_facts *facts;
    const struct path_entry *entry;
    struct dav_property_list dead;
    struct buffer found;
    struct buffer missing;
};

bool property_is(const struct dav_element *property, const char *space, const char *name) {
    return text_equal(property->name, name) && text_equal(property->space, space);
}

/* LIVE_COUNT for a dead property. */
static enum live live_of(const struct dav_element *property) {
    enum live live = 0;
    while (live < LIVE_COUNT &&
           !property_is(property, live_properties[live].space, live_properties[live].name)) {
        live++;
    }
    return live;
}

bool property_is_live(const struct dav_element *property) {
    return live_of(property) != LIVE_COUNT;
}

static bool has_live(const struct path_entry *entry, enum live live) {
    if (live == CHECKSUMS) return entry->sha1;
    if (live == LENGTH || live == SIZE) return !entry->is_folder;
    if (live == FINGERPRINT) return !*entry->path.name;
    return live != LIVE_COUNT;
}

static void add_locks(struct response *response) {
    const struct dav_lock_list *locks = &response->facts->locks;
    const char *path = path_as_folder(response->request->arena, &response->entry->path);
    for (size_t i = 0; i < locks->count; i++) {
        if (dav_lock_covers(&locks->items[i], path))
            dav_add_active_lock(&response->found, response->request, &locks->items[i]);
    }
}

static void add_value(struct response *response, enum live live) {
    const struct path_entry *entry = response->entry;
    struct buffer *xml = &response->found;
    switch (live) {
    case TYPE:
        if (entry->is_folder) buffer_add_text(xml, "<D:collection/>");
        break;
    case NAME:
        dav_xml_add_text(xml, response->request->arena, entry->path.name);
        break;
    case LENGTH:
    case SIZE:
        buffer_printf(xml, "%lld", (long long)entry->size_bytes);
        break;
    case MODIFIED:
        buffer_add_text(xml, clock_http_date(entry->modified_ms).text);
        break;
    case CREATED:
        buffer_printf(xml, "%.19sZ", clock_rfc3339(entry->modified_ms).text);
        break;
    case ETAG:
        buffer_printf(xml, "\"%s\"",
                      entry->is_folder ? response->facts->folder_etag : dav_entry_etag(entry));
        break;
    case SUPPORTED_LOCKS:
        buffer_add_text(xml, LOCK_ENTRY("exclusive") LOCK_ENTRY("shared"));
        break;
    case LOCKS:
        add_locks(response);
        break;
    case CHECKSUMS:
        buffer_printf(xml, "<oc:checksum>SHA1:%s", entry->sha1);
        if (entry->md5) buffer_printf(xml, " MD5:%s", entry->md5);
        buffer_add_text(xml, "</oc:checksum>");
        break;
    case ID:
    case FILE_ID:
        buffer_printf(xml, "%lld", (long long)entry->file_id);
        break;
    case PERMISSIONS: /* Get, Delete, reName, moVe; and Write, or Create files and maKe folders */
        buffer_add_text(xml, entry->is_folder ? "GDNVCK" : "GDNVW");
        break;
    case FINGERPRINT:
        /* When it changes, Nextcloud's sync client knows that the server was restored or replaced.
         * It then sends what the tree lacks, instead of deleting its own copies. */
        buffer_printf(xml, "%s-%lld", response->request->caller.user.id,
                      (long long)response->facts->restored_ms);
        break;
    default: /* HAS_PREVIEW: Nextcloud's routes for thumbnails are not served */
        buffer_add_text(xml, "false");
    }
}

static void add_live(struct response *response, enum live live, bool has_value) {
    const char *prefix = live_properties[live].prefix;
    buffer_printf(&response->found, "<%s:%s>", prefix, live_properties[live].name);
    if (has_value) add_value(response, live);
    buffer_printf(&response->found, "</%s:%s>", prefix, live_properties[live].name);
}

static void add_all(struct response *response, bool has_values) {
    for (enum live live = 0; live <= CHECKSUMS; live++) {
        if (has_live(response->entry, live)) add_live(response, live, has_values);
    }
    for (size_t i = 0; i < response->dead.count; i++) {
        const struct dav_property *dead = &response->dead.items[i];
        if (has_values) {
            buffer_add_text(&response->found, dead->xml);
        } else {
            dav_xml_add_name(&response->found, dead->space, dead->name);
        }
    }
}

static const char *find_dead(const struct response *response, const struct dav_element *property) {
    for (size_t i = 0; i < response->dead.count; i++) {
        const struct dav_property *dead = &response->dead.items[i];
        if (property_is(property, dead->space, dead->name)) return dead->xml;
    }
    return NULL;
}

static void add_named(struct response *response, const struct dav_element *property) {
    enum live live = live_of(property);
    const char *dead_xml = find_dead(response, property);
    if (has_live(response->entry, live)) {
        add_live(response, live, true);
    } else if (dead_xml) {
        buffer_add_text(&response->found, dead_xml);
    } else {
        dav_xml_add_name(&response->missing, property->space, property->name);
    }
}

void multistatus_add_propstat(struct buffer *xml, struct buffer *properties, int status) {
    if (properties->size == 0) return;
    buffer_printf(xml,
                  "<D:propstat><D:prop>%s</D:prop><D:status>HTTP/1.1 %d %s</D:status></D:propstat>",
                  properties->bytes, status, http_status_text(status));
    buffer_release(properties);
}

bool multistatus_read_facts(struct request *r, struct tree_facts *facts, struct err *e) {
    return dav_tree_folder_etag(dav_tree_of(r), &facts->folder_etag, e) &&
           meta_get(r->db, "restored_ms", &facts->restored_ms, e) &&
           dav_locks_list(r->db, r->caller.user.key, &facts->locks, e);
}

bool multistatus_add_entry(struct request *r, const struct tree_facts *facts,
                           const struct path_entry *entry, const struct dav_body *asked,
                           struct err *e) {
    struct arena before = *r->arena;
    struct response response = {r, facts, .entry = entry};
    if (!dav_properties_list(r->db, entry->key, &response.dead, e)) return false;
    if (asked->count == 0) add_all(&response, !asked->wants_only_names);
    for (size_t i = 0; i < asked->count; i++) add_named(&response, &asked->properties[i]);

    buffer_printf(&r->stream, "<D:response><D:href>%s</D:href>", dav_href_of_entry(r, entry));
    multistatus_add_propstat(&r->stream, &response.found, 200);
    multistatus_add_propstat(&r->stream, &response.missing, 404);
    buffer_add_text(&r->stream, "</D:response>\n");
    arena_rewind(r->arena, before);
    return true;
}
