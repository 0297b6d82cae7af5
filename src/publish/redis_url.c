#include "publish/redis_url.h"

#include <string.h>
#include <sys/un.h>

#include "base/text.h"
#include "publish/url.h"

#define DEFAULT_PORT 6379
#define DEFAULT_STREAM "sleetgarden:events"

/* Redis takes no leading zeros. */
static bool is_missing_or_at_least(const char *text, int64_t least) {
    int64_t number = 0;
    return !text ||
           (text_to_count(text, &number) && number >= least && (text[0] != '0' || !text[1]));
}

static bool read_query(struct arena *a, const struct url *url, struct redis_target *target) {
    enum { STREAM, MAXLEN, SOCKETS_ONLY, DB = SOCKETS_ONLY, USER, PASSWORD };
    static const char *const names[] = {"stream", "maxlen", "db", "user", "password"};
    char *values[COUNT(names)] = {0};
    bool ok = url_read_query(a, url, names, values, url->host[0] ? SOCKETS_ONLY : COUNT(names));
    *target = (struct redis_target){
        .stream = values[STREAM] ? values[STREAM] : DEFAULT_STREAM,
        .max_length = values[MAXLEN],
        .database = values[DB],
        .user = values[USER],
        .password = values[PASSWORD],
    };
    return ok;
}

static bool read_address(struct arena *a, const struct url *url, struct redis_target *target) {
    if (text_equal(url->scheme, "redis")) {
        target->host = url->host;
        target->port = url->port ? url->port : DEFAULT_PORT;
        target->user = url->user;
        target->password = url->password;
        target->database = url->path[1] ? url->path + 1 : NULL;
        return url->host[0] != '\0';
    }
    const char *path = target->socket_path = url_decode(a, url->path);
    return (text_equal(url->scheme, "redis+unix") || text_equal(url->scheme, "unix")) &&
           !url->host[0] && path && path[1] &&
           strlen(path) < sizeof((struct sockaddr_un){0}).sun_path;
}

bool redis_parse_url(struct arena *a, const char *text, struct redis_target *target,
                     struct err *e) {
    struct url url;
    bool is_url = url_parse(a, text, &url);
    if (is_url && text_equal(url.scheme, "rediss"))
        return fail(e, ERR_INVALID,
                    "Redis over TLS (rediss://) is not supported; use redis:// through a tunnel "
                    "such as stunnel, or redis+unix:///PATH");
    return (is_url && read_query(a, &url, target) && read_address(a, &url, target) &&
            (target->password || !target->user) && is_missing_or_at_least(target->database, 0) &&
            is_missing_or_at_least(target->max_length, 1)) ||
           fail(e, ERR_INVALID,
                "a Redis URL is redis://[[USER]:PASSWORD@]HOST[:PORT][/DB][?stream=NAME&maxlen=N] "
                "or redis+unix:///PATH[?stream=NAME&maxlen=N&db=N&user=USER&password=PASSWORD], of "
                "at most %d bytes; percent-encode any of @:/?#&%% in a password",
                URL_MAX_BYTES);
}
