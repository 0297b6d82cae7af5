/* Turns paths in the WebDAV tree into URLs, and back. */
#include <string.h>

#include "api/dav/dav.h"
#include "http/fields.h"

/* A username has no character that needs encoding. */
static const char *root_of(struct request *r) {
    return r->user_name ? arena_printf(r->arena, "/remote.php/dav/files/%s/", r->user_name)
                        : "/dav/";
}

const char *dav_href(struct request *r, const char *path) {
    char *encoded = http_encode(r->arena, path);
    char *end = encoded;
    for (const char *at = encoded; *at;) {
        bool is_slash = text_after(at, "%2F");
        *end++ = (char)(is_slash ? '/' : *at);
        at += is_slash ? 3 : 1;
    }
    return arena_printf(r->arena, "%s%.*s", root_of(r), (int)(end - encoded), encoded);
}

const char *dav_href_of_entry(struct request *r, const struct path_entry *entry) {
    return dav_href(r, (entry->is_folder ? path_as_folder : path_text)(r->arena, &entry->path));
}

/* The URL's host is ignored, because behind a proxy the server may not know its public name. */
const char *dav_path_of_url(struct request *r, const char *url) {
    const char *authority = url && *url != '/' ? strstr(url, "://") : NULL;
    const char *encoded = authority ? strchr(authority + 3, '/') : url;
    if (!encoded) return NULL;
    return text_after(http_decode(r->arena, encoded, strlen(encoded), false), root_of(r));
}

bool dav_parse_destination(struct request *r, struct dav_destination *to, struct err *e) {
    *to = (struct dav_destination){
        .path = dav_path_of_url(r, http_header(r->http, "Destination")),
        .may_overwrite = !text_equal_any_case(http_header(r->http, "Overwrite"), "F")};
    return to->path || fail(e, ERR_INVALID, "%s needs a Destination header below %s.",
                            r->http->method, root_of(r));
}
