/* Webhooks are signed, and every way that a POST can end has its outcome. */
/* Runs on: sanitizers, disk. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rig.h"

#include "publish/webhook.h"

static struct step answer(int status, const char *headers) {
    return (struct step){
        "}", TEXTF("HTTP/1.1 %d X\r\nContent-Length: 7\r\n%s\r\nhunter2", status, headers)};
}

static struct parcel *post_to(int port) {
    return rig_send(ADAPTER_WEBHOOK, TEXTF("http://127.0.0.1:%d/in?k=v", port));
}

static const char *signature_at(const char *secret, int64_t now_ms) {
    struct delivery delivery = {.url = "http://h", .secret = secret, .message = rig.message};
    struct post post;
    return webhook_compose(&rig.arena, &delivery, now_ms, &post, &(struct err){0}) ? post.headers[2]
                                                                                   : NULL;
}

static void test_the_signature_matches_the_reference(UNUSED void **state) {
    const char *expected = "webhook-signature: v1,hUVxIYXs8Zy9GDiZD1uQbBwXoZGMAB6RVLdZZ3ffmek=";
    assert_string_equal(signature_at(SECRET, 1700000000999), expected);
    assert_string_not_equal(signature_at(SECRET, 1700000001000), expected);
}

static void test_new_secrets_differ_and_malformed_ones_sign_nothing(UNUSED void **state) {
    assert_string_not_equal(signature_at(webhook_secret_new(&rig.arena), 0),
                            signature_at(webhook_secret_new(&rig.arena), 0));
    const char *bad[] = {NULL, "", "whsec_AAAA", TEXTF("%s!", SECRET), TEXTF("whsec_%0100d", 0)};
    for (size_t i = 0; i < COUNT(bad); i++) assert_null(signature_at(bad[i], 0));
}

static void test_the_request_has_its_headers_and_none_injected(UNUSED void **state) {
    struct peer *peer = PEER(answer(200, ""));
    rig.message.correlation_id = "c1\r\nInjected: yes";
    assert_ends(post_to(peer->port), DELIVERY_ACCEPTED, "answered 200");
    static const char *const parts[] = {"POST /in?k=v HTTP/1.1\r\n",
                                        "\nUser-Agent: Sleetgarden/",
                                        "\nContent-Type: application/json\r\n",
                                        "\nwebhook-id: evt_1\r\n",
                                        "\nwebhook-timestamp: ",
                                        "\nwebhook-signature: v1,",
                                        "\nX-Correlation-Id: c1??Injected: yes\r\n",
                                        "\r\n\r\n{\"a\":1}"};
    for (size_t i = 0; i < COUNT(parts); i++) assert_has(peer->heard.bytes, parts[i]);
}

static void test_each_status_has_its_outcome_over_one_connection(UNUSED void **state) {
    static const struct {
        int status;
        enum delivery_outcome outcome;
    } cases[] = {
        {200, DELIVERY_ACCEPTED},    {299, DELIVERY_ACCEPTED},    {301, DELIVERY_REFUSED},
        {307, DELIVERY_REFUSED},     {400, DELIVERY_REFUSED},     {401, DELIVERY_REFUSED},
        {500, DELIVERY_REFUSED},     {410, DELIVERY_GONE},        {429, DELIVERY_UNREACHABLE},
        {502, DELIVERY_UNREACHABLE}, {503, DELIVERY_UNREACHABLE}, {504, DELIVERY_UNREACHABLE},
    };
    struct step steps[COUNT(cases)];
    for (size_t i = 0; i < COUNT(cases); i++)
        steps[i] = answer(cases[i].status, "Location: /moved\r\n");
    struct peer *peer = peer_open(steps, COUNT(steps));
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ends(post_to(peer->port), cases[i].outcome, TEXTF("answered %d", cases[i].status));
    }
    assert_int_equal(peer->connections, 1);
    assert_lacks(peer->heard.bytes, "/moved");
}

static int64_t wait_after(int status, const char *retry_after) {
    struct parcel *parcel =
        post_to(PEER(answer(status, TEXTF("Retry-After: %s\r\n", retry_after)))->port);
    AWAIT(parcel->done_count);
    return parcel->delivery.retry_after_ms;
}

static void test_retry_after_is_read_and_bounded(UNUSED void **state) {
    assert_int_equal(wait_after(429, "120"), 2 * MINUTE_MS);
    assert_int_equal(wait_after(500, "7"), 7 * SECOND_MS);
    assert_int_equal(wait_after(503, "999999"), DAY_MS);
    assert_int_equal(wait_after(503, "Sun, 06 Nov 1994 08:49:37 GMT"), 0);
    assert_int_equal(wait_after(503, "soon"), 0);
    assert_int_equal(wait_after(503, "-5"), 0);
    assert_int_equal(wait_after(200, "120"), 0);

    char date[40];
    time_t in_an_hour = time(NULL) + 3600;
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime(&in_an_hour));
    assert_in_range(wait_after(503, date), HOUR_MS - MINUTE_MS, HOUR_MS);
}

static void test_no_connection_is_unreachable_and_a_broken_one_unanswered(UNUSED void **state) {
    assert_ends(post_to(peer_dead_port()), DELIVERY_UNREACHABLE, "cannot connect");
    assert_ends(post_to(PEER({"}", NULL})->port), DELIVERY_UNANSWERED, "no answer");
    assert_ends(post_to(PEER({"}", "hunter2\r\n\r\n"})->port), DELIVERY_UNANSWERED, "no answer");
    assert_ends(rig_send(ADAPTER_WEBHOOK, "file:///x"), DELIVERY_UNREACHABLE, "http[s]://");
}

static void test_a_kept_connection_that_died_blames_no_message(UNUSED void **state) {
    int port = PEER(answer(200, ""), {"", NULL}, answer(201, ""))->port;
    assert_ends(post_to(port), DELIVERY_ACCEPTED, "200");
    assert_ends(post_to(port), DELIVERY_ACCEPTED, "201");
    peer_close_all();
    assert_ends(post_to(port), DELIVERY_UNREACHABLE, "cannot connect");
}

static void test_an_endless_answer_is_not_read_to_its_end(UNUSED void **state) {
    struct peer *endless = PEER({"}", TEXTF("HTTP/1.1 200 OK\r\n\r\n%0200000d", 0)});
    struct parcel *earlier = post_to(peer_open(NULL, 0)->port);
    assert_ends(post_to(endless->port), DELIVERY_ACCEPTED, "200");
    assert_int_equal(earlier->done_count, 0);
    publisher_cancel(rig.publisher, &earlier->delivery);
}

static void test_loopback_bypasses_the_proxy(UNUSED void **state) {
    struct peer *proxy = PEER(answer(502, ""));
    setenv("http_proxy", TEXTF("http://127.0.0.1:%d", proxy->port), 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    assert_ends(post_to(PEER(answer(200, ""))->port), DELIVERY_ACCEPTED, "200");
    unsetenv("http_proxy");
}

static void test_tls_needs_a_trusted_certificate_for_that_host(UNUSED void **state) {
    int port = rig_tls_before(PEER(answer(200, "")), "at-once");
    const char *url = TEXTF("https://127.0.0.1:%d", port);
    assert_ends(rig_send(ADAPTER_WEBHOOK, url), DELIVERY_UNREACHABLE, "certificate");
    rig_trust_tls();
    assert_ends(rig_send(ADAPTER_WEBHOOK, TEXTF("https://localhost:%d", port)),
                DELIVERY_UNREACHABLE, "certificate");
    assert_ends(rig_send(ADAPTER_WEBHOOK, url), DELIVERY_ACCEPTED, "200");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_signature_matches_the_reference),
        RIG_TEST(test_new_secrets_differ_and_malformed_ones_sign_nothing),
        RIG_TEST(test_the_request_has_its_headers_and_none_injected),
        RIG_TEST(test_each_status_has_its_outcome_over_one_connection),
        RIG_TEST(test_retry_after_is_read_and_bounded),
        RIG_TEST(test_no_connection_is_unreachable_and_a_broken_one_unanswered),
        RIG_TEST(test_a_kept_connection_that_died_blames_no_message),
        RIG_TEST(test_an_endless_answer_is_not_read_to_its_end),
        RIG_TEST(test_loopback_bypasses_the_proxy),
        RIG_TEST(test_tls_needs_a_trusted_certificate_for_that_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
