/* The HTML page of a link. Chat apps build their preview from its Open Graph tags, and run no
 * script, so the server writes those tags into the page. */
#include <string.h>

#include "api/core/page.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/sharing/access.h"
#include "store/sharing/albums.h"
#include "store/sharing/shares.h"

#define PLACEHOLDER "<title>Sleetgarden</title>"

static void add_meta(struct buffer *page, const char *property, const char *content) {
    buffer_printf(page, "<meta property=\"%s\" content=\"", property);
    buffer_add_markup(page, content);
    buffer_add_text(page, "\">\n");
}

static bool add_picture(struct request *r, const struct share *link, struct err *e) {
    int64_t key = link->photo_key;
    struct photo_view view;
    if (link->album_key && !albums_choose_cover(r->db, link->album_key, &key, e)) return false;
    if (link->is_selection && !shares_choose_cover(r->db, link->key, &key, e)) return false;
    if (!access_find_key(r->db, &r->caller.viewer, key, &view, e)) return allow_missing(false, e);
    json_t *thumbs = thumbs_json(r, &view.current);
    const char *path = json_string_value(json_object_get(thumbs, "l"));
    if (path) {
        add_meta(&r->reply.body, "og:image",
                 arena_printf(r->arena, "%s%s", r->client.base_url, path));
        buffer_add_text(&r->reply.body,
                        "<meta name=\"twitter:card\" content=\"summary_large_image\">\n");
    }
    json_decref(thumbs);
    return true;
}

/* A drop box does not show its album, and so not its description either. */
static bool add_description(struct request *r, const struct share *link, struct err *e) {
    struct album_details album = {0};
    if (link->allows_view && !albums_find_details(r->db, link->album_key, &album, e)) return false;
    const char *invitation = arena_printf(
        r->arena, link->allows_upload ? "%s invites you to add your photos." : "Shared by %s.",
        r->caller.user.name);
    add_meta(&r->reply.body, "og:description", album.description ? album.description : invitation);
    return true;
}

/* Until its password is given, a link reveals nothing, not even its title. */
static bool add_head(struct request *r, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    struct buffer *page = &r->reply.body;
    if (!(r->caller.permissions & MAY_VISIT_LINK)) {
        buffer_add_text(page, PLACEHOLDER);
        return true;
    }
    const char *title = link->title;
    if (!title && link->is_selection) title = "Shared photos";
    if (!title) title = link->allows_view ? "A shared photo" : "Send your photos";
    buffer_add_text(page, "<title>");
    buffer_add_markup(page, title);
    buffer_add_text(page, "</title>\n");
    add_meta(page, "og:type", "website");
    add_meta(page, "og:site_name", "Sleetgarden");
    add_meta(page, "og:title", title);
    return add_description(r, link, e) && add_picture(r, link, e);
}

bool handle_link_page(struct request *r, struct err *e) {
    const char *markup = page_markup(r, "web/link.html");
    const char *gap = strstr(markup, PLACEHOLDER);
    if (!gap) die("web/link.html lacks " PLACEHOLDER);

    buffer_add(&r->reply.body, markup, (size_t)(gap - markup));
    if (!add_head(r, e)) return false;
    reply_header(r, "X-Robots-Tag", "noindex, nofollow");
    reply_text(r, "text/html; charset=utf-8", gap + strlen(PLACEHOLDER));
    if (r->caller.permissions & MAY_OPEN_LINK) return true;
    return reply_empty(r, r->caller.viewer.link ? 410 : 404);
}
