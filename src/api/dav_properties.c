/* WebDAV's PROPFIND and PROPPATCH. */
#include <string.h>
#include <time.h>

#include "api/dav.h"
#include "api/reply.h"
#include "base/clock.h"
#include "http/dav_xml.h"
#include "model/version.h"
#include "store/paths.h"

#define PIECE_ENTRIES 250
#define OWNCLOUD "http://owncloud.org/ns"
#define WINDOWS "urn:schemas-microsoft-com:"
#define MULTISTATUS_HEAD DAV_XML_HEAD "<D:multistatus xmlns:D=\"DAV:\" xmlns:oc=\"" OWNCLOUD "\">\n"
#define MULTISTATUS_TAIL "</D:multistatus>\n"

/* clang-format off */
enum property { TYPE, NAME, LENGTH, MODIFIED, CREATED, ETAG, LOCKS, CHECKSUMS, PROPERTY_COUNT };
static const struct dav_properties all_properties = {{
    [TYPE]      = {"DAV:", "resourcetype", NULL},
    [NAME]      = {"DAV:", "displayname", NULL},
    [LENGTH]    = {"DAV:", "getcontentlength", NULL},
    [MODIFIED]  = {"DAV:", "getlastmodified", NULL},
    [CREATED]   = {"DAV:", "creationdate", NULL},
    [ETAG]      = {"DAV:", "getetag", NULL},
    [LOCKS]     = {"DAV:", "supportedlock", NULL},
    [CHECKSUMS] = {OWNCLOUD, "checksums", NULL},
}, PROPERTY_COUNT};
/* clang-format on */

/* A folder of more than one piece is streamed, and this outlives the steps that do so. */
struct listing {
    struct dav_properties asked;
    struct path last; /* that was listed */
    char last_name[FILENAME_MAX_BYTES + 1];
    bool has_ended;
};

static bool is_named(const struct dav_property *p, const char *space, const char *name) {
    return text_equal(p->space, space) && text_equal(p->name, name);
}

/* PROPERTY_COUNT if the entry has no such property. */
static enum property property_of(const struct path_entry *entry, const struct dav_property *p) {
    enum property known = 0;
    const struct dav_property *all = all_properties.items;
    while (known < PROPERTY_COUNT && !is_named(p, all[known].space, all[known].name)) known++;
    bool is_absent =
        known == CHECKSUMS ? !entry->sha1 : entry->is_folder && (known == LENGTH || known == ETAG);
    return is_absent ? PROPERTY_COUNT : known;
}

static void add_value(struct buffer *xml, struct arena *a, const struct path_entry *entry,
                      enum property property) {
    const char *prefix = property == CHECKSUMS ? "oc" : "D";
    buffer_printf(xml, "<%s:%s>", prefix, all_properties.items[property].name);
    switch (property) {
    case TYPE:
        if (entry->is_folder) buffer_add_text(xml, "<D:collection/>");
        break;
    case NAME:
        dav_xml_add_text(xml, a, entry->path.name);
        break;
    case LENGTH:
        buffer_printf(xml, "%lld", (long long)entry->size_bytes);
        break;
    case MODIFIED:
        buffer_add_text(xml, clock_http_date(entry->modified_ms).text);
        break;
    case CREATED:
        buffer_printf(xml, "%.19sZ", clock_rfc3339(entry->modified_ms).text);
        break;
    case ETAG:
        buffer_printf(xml, "\"%s\"", dav_etag(entry));
        break;
    case LOCKS:
        buffer_add_text(xml, "<D:lockentry><D:lockscope><D:exclusive/></D:lockscope>"
                             "<D:locktype><D:write/></D:locktype></D:lockentry>");
        break;
    default:
        buffer_printf(xml, "<oc:checksum>SHA1:%s</oc:checksum>", entry->sha1);
    }
    buffer_printf(xml, "</%s:%s>", prefix, all_properties.items[property].name);
}

static void add_name(struct buffer *xml, struct arena *a, const struct dav_property *p) {
    buffer_printf(xml, "<%s xmlns=\"", p->name);
    dav_xml_add_text(xml, a, p->space);
    buffer_add_text(xml, "\"/>");
}

/* Releases `properties`. */
static void add_propstat(struct buffer *xml, struct buffer *properties, int status) {
    if (properties->size == 0) return;
    buffer_printf(xml,
                  "<D:propstat><D:prop>%s</D:prop><D:status>HTTP/1.1 %d %s</D:status></D:propstat>",
                  properties->bytes, status, http_status_text(status));
    buffer_release(properties);
}

static void add_response(struct buffer *xml, struct arena *a, const struct path_entry *entry,
                         const struct dav_properties *asked) {
    struct buffer found = {0};
    struct buffer missing = {0};
    struct arena before = *a;
    const struct dav_properties *wanted = asked->count ? asked : &all_properties;
    for (const struct dav_property *p = wanted->items; p < wanted->items + wanted->count; p++) {
        enum property property = property_of(entry, p);
        if (property != PROPERTY_COUNT) add_value(&found, a, entry, property);
        if (property == PROPERTY_COUNT && asked->count) add_name(&missing, a, p);
    }
    buffer_printf(xml, "<D:response><D:href>%s</D:href>", dav_href(a, entry));
    add_propstat(xml, &found, 200);
    add_propstat(xml, &missing, 404);
    buffer_add_text(xml, "</D:response>\n");
    arena_rewind(a, before);
}

static bool add_piece(struct request *r, struct buffer *xml, struct err *e) {
    struct listing *listing = r->state;
    struct path_list list = {.most = PIECE_ENTRIES};
    if (!listing->has_ended && !paths_list_after(r->db, &listing->last, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++) {
        add_response(xml, r->arena, &list.items[i], &listing->asked);
        TEXT_COPY(listing->last_name, list.items[i].path.name);
    }
    listing->has_ended = list.count < list.most;
    if (listing->has_ended) buffer_add_text(xml, MULTISTATUS_TAIL);
    return true;
}

static bool start_listing(struct request *r, struct err *e) {
    struct listing *listing = REQUEST_STATE(r, struct listing);
    struct path_entry entry;
    const char *depth = http_header(r->http, "Depth");
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &listing->asked, e) ||
        !dav_find(r, &entry, e)) {
        return false;
    }
    listing->has_ended = !entry.is_folder || text_equal(depth, "0");
    if (!listing->has_ended && depth && !text_equal(depth, "1"))
        return fail(e, ERR_DENIED, "List one folder at a time, with a Depth of 0 or 1.");
    listing->last = (struct path){entry.path.owner_key, WAY_DAV,
                                  path_as_folder(r->arena, &entry.path), listing->last_name};

    buffer_add_text(&r->stream, MULTISTATUS_HEAD);
    add_response(&r->stream, r->arena, &entry, &listing->asked);
    return add_piece(r, &r->stream, e) &&
           (listing->has_ended ? reply_text(r, DAV_XML_TYPE, r->stream.bytes)
                               : reply_stream(r, DAV_XML_TYPE)) &&
           reply_empty(r, 207);
}

/* A stream ends when its step fails. */
bool dav_list(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    if (!listing) return start_listing(r, e);
    return listing->has_ended ? fail(e, ERR_GONE, "all is listed") : add_piece(r, &r->stream, e);
}

bool dav_list_hash(UNUSED struct request *r, UNUSED struct err *e) {
    return true;
}

/* rclone sets the time in Unix seconds, Windows and others as an HTTP date. */
static bool parse_time(const struct dav_property *p, int64_t *time_ms) {
    struct tm date = {0};
    int64_t seconds = 0;
    if (!is_named(p, "DAV:", "lastmodified") && !is_named(p, "DAV:", "getlastmodified") &&
        !is_named(p, WINDOWS, "Win32LastModifiedTime")) {
        return false;
    }
    if (strptime(p->value, " %a, %d %b %Y %T", &date)) {
        seconds = timegm(&date);
    } else if (!text_to_count(p->value, &seconds) || seconds > PATH_TIME_MAX_MS / SECOND_MS) {
        return false;
    }
    *time_ms = seconds * SECOND_MS;
    return true;
}

/* Only the time is kept. Windows gives up on a copy unless its other attributes are taken too. */
bool dav_patch(struct request *r, struct err *e) {
    struct dav_properties given;
    struct path_entry entry;
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &given, e) || !dav_find(r, &entry, e))
        return false;
    if (given.count == 0) return fail(e, ERR_INVALID, "The body names no property to change.");

    struct buffer taken = {0};
    struct buffer refused = {0};
    for (const struct dav_property *p = given.items; p < given.items + given.count; p++) {
        bool is_taken = parse_time(p, &entry.modified_ms) || text_equal(p->space, WINDOWS);
        add_name(is_taken ? &taken : &refused, r->arena, p);
    }
    struct buffer *xml = &r->reply.body;
    buffer_printf(xml, MULTISTATUS_HEAD "<D:response><D:href>%s</D:href>",
                  dav_href(r->arena, &entry));
    add_propstat(xml, &taken, 200);
    add_propstat(xml, &refused, 403);
    return (!*entry.path.name || paths_save(r->db, &entry, e)) &&
           reply_text(r, DAV_XML_TYPE, "</D:response>\n" MULTISTATUS_TAIL) && reply_empty(r, 207);
}
