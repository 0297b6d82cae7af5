/* Parses an alert's URL to find the service that it goes to, and formats the alert for that
 * service. These are pure functions. */
#pragma once

#include "publish/post.h"

#define ALERT_RECIPIENTS_MAX 10

enum alert_service { ALERT_PLAIN, ALERT_NTFY, ALERT_GOTIFY, ALERT_DISCORD, ALERT_MAIL };

struct alert_target {
    enum alert_service service;
    struct url url;
    const char *address; /* what libcurl is given */
    const char *token;   /* ntfy's or Gotify's, or NULL */
    const char *topic;   /* ntfy's */

    /* Mail. */
    const char *from;
    const char *to[ALERT_RECIPIENTS_MAX + 1]; /* ends with NULL */
    bool requires_tls;
};

MUST_USE bool alert_parse_url(struct arena *a, const char *text, struct alert_target *target,
                              struct err *e);

/* Whether the path is that of a Discord webhook, /api[/vN]/webhooks/ID/TOKEN. The host is not
 * looked at, since Discord has several, and proxies for it have others. */
bool alert_is_for_discord(struct arena *a, const struct url *url);

/* Whether the last part of the URL's path is a secret, which must not be shown. */
bool alert_path_ends_in_token(const struct url *url);

/* An alert's title and text, as valid UTF-8 of bounded size. Newlines in the text are the only
 * control characters. */
struct alert_words {
    const char *title, *text;
};
struct alert_words alert_words_of(struct arena *a, const struct message *message);

/* Builds the HTTP request for any service but mail. */
struct post alert_compose(struct arena *a, const struct alert_target *target,
                          const struct message *message, int64_t now_ms);
