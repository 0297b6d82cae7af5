/* Which URLs each adapter takes, what it makes of them, and what may be shown of them. */
/* Runs on: sanitizers, disk. */
#include <string.h>

#include "rig.h"

#include "publish/alert.h"
#include "publish/redis_url.h"

static const char *or_dash(const char *text) {
    return text ? text : "-";
}

static void assert_refused(enum adapter adapter, const char *url, const char *cure) {
    struct err e = {0};
    if (publisher_check_url(adapter, url, &e)) assert_string_equal(url, "(a URL that is taken)");
    assert_int_equal(e.code, ERR_INVALID);
    assert_has(e.text, cure);
    assert_lacks(e.text, "hunter2");
}

static void test_no_adapter_takes_a_malformed_url(UNUSED void **state) {
    static const char *const schemes[] = {"http", "redis", "https"};
    const char *tails[] = {"",
                           ":/host",
                           "://",
                           ":///0",
                           "://host:0",
                           "://host:65536",
                           "://host:x",
                           "://ho st",
                           "://host/\r\nA: b",
                           "://:hunter2%0a@host",
                           "://:hunter2%00@host",
                           "://:hunter2#@host",
                           "://[::1",
                           TEXTF("://host/?stream=%02000d", 0)};
    for (enum adapter adapter = 0; adapter < ADAPTER_COUNT; adapter++) {
        assert_refused(adapter, "file:///hunter2", "://");
        assert_refused(adapter, "ftp://host/hunter2", "://");
        for (size_t i = 0; i < COUNT(tails); i++) {
            assert_refused(adapter, TEXTF("%s%s", schemes[adapter], tails[i]), "2000 bytes");
        }
    }
}

static void test_a_webhook_is_http_or_https(UNUSED void **state) {
    struct err e;
    assert_true(publisher_check_url(ADAPTER_WEBHOOK, "http://[::1]:80", &e));
    assert_true(publisher_check_url(ADAPTER_WEBHOOK, "HTTPS://a:b@example.org/x?y=z", &e));
    assert_refused(ADAPTER_WEBHOOK, "smtp://host?to=a@b", "http[s]://");
}

static void test_redis_urls(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"redis://h", "- h 6379 - - - sleetgarden:events -"},
        {"redis://:p%40ss@[::1]:7/", "- ::1 7 - p@ss - sleetgarden:events -"},
        {"redis://u:p@h/3?stream=a%20b&maxlen=10", "- h 6379 u p 3 a b 10"},
        {"unix:///run/r.sock", "/run/r.sock - 0 - - - sleetgarden:events -"},
        {"redis+unix:///r%20s?db=0&user=u&password=p&stream=s", "/r s - 0 u p 0 s -"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct redis_target t;
        assert_true(redis_parse_url(&rig.arena, cases[i][0], &t, &(struct err){0}));
        assert_string_equal(TEXTF("%s %s %d %s %s %s %s %s", or_dash(t.socket_path),
                                  or_dash(t.host), t.port, or_dash(t.user), or_dash(t.password),
                                  or_dash(t.database), t.stream, or_dash(t.max_length)),
                            cases[i][1]);
    }
    const char *bad[] = {"redis://hunter2@h",
                         "redis://h/x",
                         "redis://h/01",
                         "redis://h?maxlen=0",
                         "redis://h?maxlen=-1",
                         "redis://h?stream=",
                         "redis://h?steam=a",
                         "redis://h?db=1",
                         "unix://h/path",
                         "unix:///",
                         TEXTF("unix:///%0200d", 0)};
    for (size_t i = 0; i < COUNT(bad); i++) assert_refused(ADAPTER_REDIS, bad[i], "redis://");
    assert_refused(ADAPTER_REDIS, "rediss://:hunter2@h", "TLS");
}

static void test_the_url_tells_the_alert_service(UNUSED void **state) {
    static const struct {
        const char *url;
        enum alert_service service;
        const char *address_topic_token;
    } cases[] = {
        {"ntfy://h:81/t", ALERT_NTFY, "http://h:81/ t -"},
        {"ntfys://:tk@h/under/t/", ALERT_NTFY, "https://h/under/ t tk"},
        {"https://ntfy.sh/t", ALERT_NTFY, "https://ntfy.sh/ t -"},
        {"http://u:p@NTFY.example/t?auth=x", ALERT_NTFY, "http://NTFY.example/?auth=x t -"},
        {"gotify://h/A.b-c", ALERT_GOTIFY, "http://h/message - A.b-c"},
        {"gotifys://[::1]:8/under/A", ALERT_GOTIFY, "https://[::1]:8/under/message - A"},
        {"http://h/message?a=b&token=A", ALERT_GOTIFY, "http://h/message?a=b&token=A - -"},
        {"http://h/message", ALERT_PLAIN, "http://h/message - -"},
        {"https://ntfyx.example/t?token=A", ALERT_PLAIN, "https://ntfyx.example/t?token=A - -"},
        {"smtps://u:p@h:9?to=a@b", ALERT_MAIL, "smtps://h:9 - -"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct alert_target t;
        assert_true(alert_parse_url(&rig.arena, cases[i].url, &t, &(struct err){0}));
        assert_string_equal(TEXTF("%s %s %s", t.address, or_dash(t.topic), or_dash(t.token)),
                            cases[i].address_topic_token);
        assert_int_equal(t.service, cases[i].service);
    }
    assert_refused(ADAPTER_ALERT, "ntfy://topic", "/TOPIC");
    assert_refused(ADAPTER_ALERT, "https://ntfy.sh/a.b", "/TOPIC");
    assert_refused(ADAPTER_ALERT, TEXTF("ntfy://h/%065d", 0), "64");
    assert_refused(ADAPTER_ALERT, "gotify://h", "/TOKEN");
}

static void test_mail_urls(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"smtp://h?to=a+x@b,c%40d", "a+x@b a+x@b c@d optional"},
        {"smtp://me%40x:p@h/?to=a@b", "me@x a@b - required"},
        {"smtp://me:p@localhost?from=f@g&to=a@b", "f@g a@b - optional"},
        {"smtp://me:p@[::1]?to=a@b", "a@b a@b - optional"},
        {"smtp://me:p@127.0.0.1.example?to=a@b", "a@b a@b - required"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct alert_target t;
        assert_true(alert_parse_url(&rig.arena, cases[i][0], &t, &(struct err){0}));
        assert_string_equal(TEXTF("%s %s %s %s", t.from, t.to[0], or_dash(t.to[1]),
                                  t.requires_tls ? "required" : "optional"),
                            cases[i][1]);
    }
    static const char *const bad[] = {"",
                                      "?from=a@b",
                                      "?to=a",
                                      "?to=a@b,",
                                      "?to=a@b%0d%0aDATA",
                                      "?to=a%3E@b",
                                      "?to=a@b&from=x",
                                      "?to=a@b&cc=c@d",
                                      "/path?to=a@b",
                                      "?to=a@b,a@b,a@b,a@b,a@b,a@b,a@b,a@b,a@b,a@b,a@b"};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_refused(ADAPTER_ALERT, TEXTF("smtp://u:hunter2@h%s", bad[i]), "?to=ADDRESS");
    }
}

static void test_redaction_leaves_out_logins_queries_and_tokens(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"https://u:hunter2@h:8/in?key=hunter2", "https://h:8/in"},
        {"redis://:hunter2@[::1]/2", "redis://[::1]/2"},
        {"unix:///r.sock?password=hunter2", "unix:///r.sock"},
        {"gotify://h/hunter2", "gotify://h"},
        {"gotifys://h/under/hunter2/", "gotifys://h/under"},
        {"smtp://u:hunter2@h?to=a@b", "smtp://h"},
        {"hunter2", "(not a URL)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(publisher_redact_url(&rig.arena, cases[i][0]), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_no_adapter_takes_a_malformed_url),
        RIG_TEST(test_a_webhook_is_http_or_https),
        RIG_TEST(test_redis_urls),
        RIG_TEST(test_the_url_tells_the_alert_service),
        RIG_TEST(test_mail_urls),
        RIG_TEST(test_redaction_leaves_out_logins_queries_and_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
