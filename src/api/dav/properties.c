/* WebDAV's PROPFIND and PROPPATCH. */
#include <string.h>
#include <time.h>

#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "app/ingest/path_checksums.h"
#include "base/clock.h"
#include "http/dav_xml.h"
#include "model/version.h"
#include "store/ingest/paths.h"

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

/* The state of a PROPFIND, kept from one piece of the answer to the next. The answer is streamed if
 * it has more than PIECE_ENTRIES entries, or if a file's checksums must be computed first. */
struct listing {
    struct download download;
    struct dav_properties asked;
    bool wants_checksums;
    struct path_checksums checksums;

    bool is_of_folder; /* the folder's contents are listed too */
    struct path last;  /* the last entry that was listed */
    char last_name[FILENAME_MAX_BYTES + 1];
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
        buffer_printf(xml, "\"%s\"", dav_entry_etag(entry));
        break;
    case LOCKS:
        buffer_add_text(xml, "<D:lockentry><D:lockscope><D:exclusive/></D:lockscope>"
                             "<D:locktype><D:write/></D:locktype></D:lockentry>");
        break;
    default:
        buffer_printf(xml, "<oc:checksum>SHA1:%s", entry->sha1);
        if (entry->md5) buffer_printf(xml, " MD5:%s", entry->md5);
        buffer_add_text(xml, "</oc:checksum>");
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

/* Adds the entry to the answer. If its checksums must be computed first, this adds nothing and sets
 * checksums.is_hashing. */
static bool add_entry(struct request *r, struct path_entry *entry, struct err *e) {
    struct listing *listing = r->state;
    if (listing->wants_checksums && !path_checksums_begin(r->db, &listing->checksums, entry, e))
        return false;
    if (listing->checksums.is_hashing) return true;
    struct path_entry listed = dav_entry_as_listed(entry);
    add_response(&r->stream, r->arena, &listed, &listing->asked);
    return true;
}

static bool end_listing(struct request *r) {
    struct listing *listing = r->state;
    buffer_add_text(&r->stream, MULTISTATUS_TAIL);
    listing->download.is_complete = true;
    return true;
}

static bool add_piece_of_folder(struct request *r, struct err *e) {
    struct listing *listing = r->state;
    struct path_list list = {.most = PIECE_ENTRIES};
    if (!paths_list_after(r->db, &listing->last, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++) {
        if (!add_entry(r, &list.items[i], e)) return false;
        if (listing->checksums.is_hashing) return true;
        TEXT_COPY(listing->last_name, list.items[i].path.name);
    }
    return list.count == list.most || end_listing(r);
}

static bool add_only_entry(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    struct path_entry entry;
    if (!dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e) || !add_entry(r, &entry, e))
        return false;
    return listing->checksums.is_hashing || end_listing(r);
}

static bool add_piece(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    return listing->is_of_folder ? add_piece_of_folder(r, e) : add_only_entry(r, e);
}

static void release_listing(struct download *download) {
    path_checksums_release(&CONTAINER_OF(download, struct listing, download)->checksums);
}

static bool asks_for_checksums(const struct dav_properties *asked) {
    const struct dav_property *checksums = &all_properties.items[CHECKSUMS];
    for (size_t i = 0; i < asked->count; i++) {
        if (is_named(&asked->items[i], checksums->space, checksums->name)) return true;
    }
    return false;
}

static bool start_listing(struct request *r, struct err *e) {
    struct listing *listing = REQUEST_STATE(r, struct listing);
    struct path_entry entry;
    const char *depth = http_header(r->http, "Depth");
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &listing->asked, e) ||
        !dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e)) {
        return false;
    }
    listing->is_of_folder = entry.is_folder && !text_equal(depth, "0");
    if (listing->is_of_folder && depth && !text_equal(depth, "1"))
        return fail(e, ERR_DENIED, "List one folder at a time, with a Depth of 0 or 1.");
    listing->download.release = release_listing;
    listing->wants_checksums = asks_for_checksums(&listing->asked);
    listing->checksums = PATH_CHECKSUMS_INIT;
    listing->last = (struct path){entry.path.owner_key, SOURCE_DAV,
                                  path_as_folder(r->arena, &entry.path), listing->last_name};

    buffer_add_text(&r->stream, MULTISTATUS_HEAD);
    if (listing->is_of_folder) add_response(&r->stream, r->arena, &entry, &listing->asked);
    if (!add_piece(r, e)) return false;
    if (listing->download.is_complete) {
        reply_text(r, DAV_XML_TYPE, r->stream.bytes);
        buffer_release(&r->stream); /* the reply has a copy, and a slow client would pin both */
    } else {
        /* Or nginx would hold back the keep-alive line breaks. */
        reply_header(r, "X-Accel-Buffering", "no");
        reply_download(r, DAV_XML_TYPE, &listing->download);
    }
    return reply_empty(r, 207);
}

bool handle_dav_list(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    if (!listing) return start_listing(r, e);
    return listing->checksums.is_hashing || add_piece(r, e);
}

static bool save_checksums(struct request *r, struct err *e) {
    const struct listing *listing = r->state;
    return path_checksums_save(r->db, &listing->checksums, e);
}

/* Hashes the next slice of a file, and sends a line break so that the client does not time out. */
bool handle_dav_list_hash(struct request *r, UNUSED struct err *e) {
    struct listing *listing = r->state;
    if (!listing->checksums.is_hashing) return true;
    path_checksums_hash(&listing->checksums, r->library);
    if (!listing->checksums.is_hashing) listing->download.write = save_checksums;
    buffer_add_text(&r->stream, "\n");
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

/* Only the modification time is stored. Windows' other attributes are accepted and dropped, because
 * Windows gives up on a copy if they are refused. */
bool handle_dav_patch(struct request *r, struct err *e) {
    struct dav_properties given;
    struct path_entry entry;
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &given, e) ||
        !dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e))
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
    return dav_tree_save_time(dav_tree_of(r), &entry, e) &&
           reply_text(r, DAV_XML_TYPE, "</D:response>\n" MULTISTATUS_TAIL) && reply_empty(r, 207);
}
