/* Parses the URLs of alerts: ntfy, Gotify, Discord, SMTP and plain HTTP. */
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "publish/alert.h"

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define DIGITS "0123456789"
#define DISCORD_ID_MIN_DIGITS 17
#define TOPIC_MAX_BYTES 64
#define MAILBOX_MAX_BYTES 254

static bool is_made_of(const char *text, const char *alphabet) {
    return text[0] && text[strspn(text, alphabet)] == '\0';
}

/* Matches the scheme `plain`, and its TLS form with an "s" at the end. */
static bool has_scheme(const struct url *url, const char *plain) {
    const char *rest = text_after(url->scheme, plain);
    return text_equal(rest, "") || text_equal(rest, "s");
}

static char *http_address(struct arena *a, const struct url *url, const char *parent,
                          const char *name) {
    return arena_printf(a, "http%s://%s%s/%s%s%s", text_ends_with(url->scheme, "s") ? "s" : "",
                        url->authority, parent, name, url->query ? "?" : "",
                        url->query ? url->query : "");
}

/* ntfy takes JSON at its root, with the topic inside. */
static bool read_ntfy(struct arena *a, struct alert_target *target, struct err *e) {
    struct url *url = &target->url;
    struct path_end end = url_path_end(a, url);
    target->service = ALERT_NTFY;
    target->address = http_address(a, url, end.parent, "");
    target->topic = end.name;
    if (!url->user) {
        target->token = url->password;
        url->password = NULL;
    }
    return (is_made_of(end.name, ALPHANUMERIC "-_") && strlen(end.name) <= TOPIC_MAX_BYTES) ||
           fail(e, ERR_INVALID,
                "ntfy's URL is ntfy[s]://[USER:PASSWORD@ or :TOKEN@]HOST[:PORT]/TOPIC, and a topic "
                "is up to %d letters, digits, - and _",
                TOPIC_MAX_BYTES);
}

static bool read_gotify(struct arena *a, struct alert_target *target, struct err *e) {
    struct path_end end = url_path_end(a, &target->url);
    target->service = ALERT_GOTIFY;
    target->address = http_address(a, &target->url, end.parent, "message");
    target->token = end.name;
    return is_made_of(end.name, ALPHANUMERIC ".-_") ||
           fail(e, ERR_INVALID, "Gotify's URL is gotify[s]://HOST[:PORT][/PATH]/TOKEN");
}

/* A bare ASCII address, which needs no quoting in a command or a header. */
static bool is_mailbox(const char *text) {
    if (!text || strlen(text) > MAILBOX_MAX_BYTES) return false;
    size_t at = strspn(text, ALPHANUMERIC ".!#$%&'*+-/=?^_`{|}~");
    return at > 0 && text[at] == '@' && is_made_of(text + at + 1, ALPHANUMERIC ".-");
}

static bool read_recipients(char *list, struct alert_target *target) {
    size_t count = 0;
    for (const char *to; (to = strsep(&list, ","));) {
        if (count == ALERT_RECIPIENTS_MAX || !is_mailbox(to)) return false;
        target->to[count++] = to;
    }
    return count > 0;
}

static bool read_mail(struct arena *a, struct alert_target *target, struct err *e) {
    enum { FROM, TO };
    static const char *const names[] = {[FROM] = "from", [TO] = "to"};
    char *values[COUNT(names)] = {0};
    const struct url *url = &target->url;
    bool ok = url_read_query(a, url, names, values, COUNT(names)) && text_equal(url->path, "/") &&
              read_recipients(values[TO], target);

    target->service = ALERT_MAIL;
    target->address = arena_printf(a, "%s://%s", url->scheme, url->authority);
    target->requires_tls = url->password && !url_is_loopback(url);
    target->from = values[FROM];
    if (!target->from) target->from = is_mailbox(url->user) ? url->user : target->to[0];
    return (ok && is_mailbox(target->from)) ||
           fail(e, ERR_INVALID,
                "a mail URL is smtp[s]://[USER:PASSWORD@]HOST[:PORT]?to=ADDRESS[,ADDRESS]"
                "[&from=ADDRESS], with at most %d recipients, each like ann@example.org",
                ALERT_RECIPIENTS_MAX);
}

static bool is_gotify_endpoint(struct arena *a, const struct url *url) {
    static const char *const name = "token";
    char *token = NULL;
    url_read_query(a, url, &name, &token, 1);
    return token && text_ends_with(url->path, "/message");
}

bool alert_is_for_discord(struct arena *a, const struct url *url) {
    const char *rest = text_after(url_path_end(a, url).parent, "/api");
    if (!rest) return false;
    const char *version = text_after(rest, "/v");
    const char *id = text_after(version ? version + strspn(version, DIGITS) : rest, "/webhooks/");
    return id && is_made_of(id, DIGITS) && strlen(id) >= DISCORD_ID_MIN_DIGITS;
}

/* Without wait=true, Discord answers 204 even for a message that it then drops. */
static bool read_discord(struct arena *a, struct alert_target *target) {
    static const char *const name = "wait";
    char *wait = NULL;
    url_read_query(a, &target->url, &name, &wait, 1);
    target->service = ALERT_DISCORD;
    if (!wait) {
        target->address =
            arena_printf(a, "%s%swait=true", target->address, target->url.query ? "&" : "?");
    }
    return true;
}

static bool read_http(struct arena *a, struct alert_target *target, struct err *e) {
    if (alert_is_for_discord(a, &target->url)) return read_discord(a, target);
    if (is_gotify_endpoint(a, &target->url)) {
        target->service = ALERT_GOTIFY;
        return true;
    }
    return strncasecmp(target->url.host, "ntfy.", strlen("ntfy.")) != 0 || read_ntfy(a, target, e);
}

bool alert_parse_url(struct arena *a, const char *text, struct alert_target *target,
                     struct err *e) {
    *target = (struct alert_target){.service = ALERT_PLAIN, .address = text};
    const struct url *url = &target->url;
    if (url_parse(a, text, &target->url) && url->host[0]) {
        if (has_scheme(url, "http")) return read_http(a, target, e);
        if (has_scheme(url, "ntfy")) return read_ntfy(a, target, e);
        if (has_scheme(url, "gotify")) return read_gotify(a, target, e);
        if (has_scheme(url, "smtp")) return read_mail(a, target, e);
    }
    return fail(e, ERR_INVALID,
                "an alert's URL is ntfy[s]://HOST/TOPIC, gotify[s]://HOST/TOKEN, "
                "smtp[s]://[USER:PASSWORD@]HOST?to=ADDRESS or http[s]://HOST/PATH, of at most %d "
                "bytes; percent-encode any of @:/?#;%% in a user name or password",
                URL_MAX_BYTES);
}

bool alert_path_ends_in_token(const struct url *url) {
    return has_scheme(url, "gotify");
}
