#include "publish/url.h"

#include <curl/curl.h>
#include <string.h>

#include "base/err.h"
#include "base/text.h"
#include "model/address.h"

static bool has_control(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if ((unsigned char)bytes[i] < ' ' || bytes[i] == 0x7f) return true;
    }
    return false;
}

char *url_decode(struct arena *a, const char *text) {
    int size = 0;
    char *bytes = curl_easy_unescape(NULL, text, 0, &size);
    if (!bytes) die("cannot allocate a part of a URL");
    char *decoded = has_control(bytes, (size_t)size) ? NULL : arena_text(a, bytes);
    curl_free(bytes);
    return decoded;
}

static char *part_of(struct arena *a, CURLU *parsed, CURLUPart which) {
    char *part = NULL;
    bool is_there = curl_url_get(parsed, which, &part, 0) == CURLUE_OK && part && part[0];
    char *copy = is_there ? arena_text(a, part) : NULL;
    curl_free(part);
    return copy;
}

static bool read_login(struct arena *a, CURLU *parsed, struct url *url) {
    const char *user = part_of(a, parsed, CURLUPART_USER);
    const char *password = part_of(a, parsed, CURLUPART_PASSWORD);
    url->user = user ? url_decode(a, user) : NULL;
    url->password = password ? url_decode(a, password) : NULL;
    return !user == !url->user && !password == !url->password;
}

static bool read_authority(struct arena *a, CURLU *parsed, struct url *url) {
    const char *host = part_of(a, parsed, CURLUPART_HOST);
    const char *port = part_of(a, parsed, CURLUPART_PORT);
    int64_t number = 0;
    if (port && (!text_to_count(port, &number) || number == 0)) return false;
    if (!host) return false;
    url->port = (int)number;
    url->authority = port ? arena_printf(a, "%s:%s", host, port) : host;
    url->host = host[0] == '[' ? arena_copy(a, host + 1, strlen(host) - 2) : host;
    return !has_control(host, strlen(host));
}

/* A URL with a fragment, or with libcurl's ";options", is refused: that is most likely the tail of
 * a password that was not percent-encoded. */
static bool read_parts(struct arena *a, CURLU *parsed, struct url *url) {
    const char *path = part_of(a, parsed, CURLUPART_PATH);
    url->scheme = part_of(a, parsed, CURLUPART_SCHEME);
    url->path = path ? path : "/";
    url->query = part_of(a, parsed, CURLUPART_QUERY);
    return url->scheme && !part_of(a, parsed, CURLUPART_FRAGMENT) &&
           !part_of(a, parsed, CURLUPART_OPTIONS) && read_login(a, parsed, url) &&
           read_authority(a, parsed, url);
}

bool url_parse(struct arena *a, const char *text, struct url *url) {
    *url = (struct url){0};
    if (!text || strlen(text) > URL_MAX_BYTES || has_control(text, strlen(text))) return false;
    const char *rest = text_after(text + strcspn(text, ":"), "://");
    if (!rest) return false;

    /* In scheme:///path, libcurl would take the start of the path for the host. So a placeholder
     * host is inserted, and removed again below. */
    bool has_host = rest[0] != '/';
    if (!has_host) text = arena_printf(a, "%.*splaceholder%s", (int)(rest - text), text, rest);

    CURLU *parsed = curl_url();
    if (!parsed) die("cannot allocate a URL");
    bool ok = curl_url_set(parsed, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK &&
              read_parts(a, parsed, url);
    curl_url_cleanup(parsed);
    if (!has_host) url->host = url->authority = "";
    return ok;
}

bool url_is_http(const struct url *url) {
    return url->host[0] && (text_equal(url->scheme, "http") || text_equal(url->scheme, "https"));
}

bool url_is_loopback(const struct url *url) {
    return text_equal_any_case(url->host, "localhost") ||
           (address_is_valid(url->host) && address_is_loopback(url->host));
}

bool url_read_query(struct arena *a, const struct url *url, const char *const *names, char **values,
                    size_t count) {
    bool ok = true;
    char *rest = arena_text(a, url->query);
    for (char *pair; (pair = strsep(&rest, "&"));) {
        int slot = text_index(strsep(&pair, "="), names, count);
        char *value = slot >= 0 && pair && pair[0] ? url_decode(a, pair) : NULL;
        if (value) values[slot] = value;
        ok = ok && value;
    }
    return ok;
}

struct path_end url_path_end(struct arena *a, const struct url *url) {
    char *path = arena_text(a, url->path);
    size_t size = strlen(path);
    if (size > 1 && path[size - 1] == '/') path[size - 1] = '\0';
    char *slash = strrchr(path, '/');
    *slash = '\0';
    return (struct path_end){.parent = path, .name = slash + 1};
}
