/* WebDAV's PROPPATCH. */
#include <time.h>

#include "api/core/reply.h"
#include "api/dav/multistatus.h"

#define WINDOWS "urn:schemas-microsoft-com:"

static bool is_time(const struct dav_element *p) {
    return property_is(p, "DAV:", "lastmodified") || property_is(p, "DAV:", "getlastmodified") ||
           property_is(p, WINDOWS, "Win32LastModifiedTime");
}

/* rclone sets the time in Unix seconds, Windows and others as an HTTP date. */
static bool parse_time(const char *text, int64_t *time_ms) {
    struct tm date = {0};
    int64_t seconds = 0;
    if (strptime(text, " %a, %d %b %Y %T", &date)) {
        seconds = timegm(&date);
    } else if (!text_to_count(text, &seconds) || seconds > PATH_TIME_MAX_MS / SECOND_MS) {
        return false;
    }
    *time_ms = seconds * SECOND_MS;
    return true;
}

/* Notes a new time in the entry, and a dead property among the changes. False if it is refused. */
static bool take_property(const struct dav_element *p, struct path_entry *entry,
                          struct dav_property_list *changes) {
    if (is_time(p)) return parse_time(p->text, &entry->modified_ms);

    /* rclone repeats the checksums when it sets a time, and gives up if they are refused. */
    if (property_is_live(p)) return property_is(p, OWNCLOUD, "checksums");
    changes->items[changes->count++] = (struct dav_property){p->space, p->name, p->xml};
    return true;
}

/* If one property is refused, none is changed. */
bool handle_dav_patch(struct request *r, struct err *e) {
    struct dav_body given;
    struct path_entry entry;
    if (!dav_xml_parse(r->arena, r->text.bytes, r->text.size, &given, e) ||
        !dav_tree_find(dav_tree_of(r), dav_path(r), &entry, e) || !dav_check_if(r, e)) {
        return false;
    }
    if (given.count == 0) return fail(e, ERR_INVALID, "The body names no property to change.");

    struct dav_property_list changes = {ARENA_ARRAY(r->arena, struct dav_property, given.count), 0};
    struct buffer taken = {0};
    struct buffer refused = {0};
    for (const struct dav_element *p = given.properties; p < given.properties + given.count; p++)
        dav_xml_add_name(take_property(p, &entry, &changes) ? &taken : &refused, p->space, p->name);

    bool is_refused = refused.size > 0;
    struct buffer *xml = &r->reply.body;
    buffer_printf(xml, MULTISTATUS_HEAD "<D:response><D:href>%s</D:href>",
                  dav_href_of_entry(r, &entry));
    multistatus_add_propstat(xml, &refused, 403);
    multistatus_add_propstat(xml, &taken, is_refused ? 424 : 200);
    return (is_refused || dav_tree_patch(dav_tree_of(r), &entry, changes, e)) &&
           reply_text(r, DAV_XML_TYPE, "</D:response>\n" MULTISTATUS_TAIL) && reply_empty(r, 207);
}
