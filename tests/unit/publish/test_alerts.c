/* Each alert service gets its own format, in which text stays text. */
/* Runs on: sanitizers, disk. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

#include "publish/mail_message.h"

#define GREETING \
    { "", "220 hello\r\n" }
#define HELLO \
    { "EHLO", "250-hello\r\n250 AUTH PLAIN\r\n" }
#define ENVELOPE \
    {"MAIL", "250 ok\r\n"}, {"RCPT", "250 ok\r\n"}, { \
        "DATA", "354 go on\r\n" \
    }
#define LOGIN(answer) \
    {"AUTH PLAIN\r\n", "334 \r\n"}, { \
        "\r\n", answer \
    }
#define VERDICT(answer) \
    {"\r\n.\r\n", answer}, { \
        "QUIT", "221 bye\r\n" \
    }

static void set_alert(const char *title, const char *text) {
    rig.message = (struct message){.id = "a-1", .type = "disk", .title = title, .body = text};
}

static const char *request_for(const char *before_host, const char *path) {
    struct peer *peer = PEER({"}", "HTTP/1.1 204 OK\r\n\r\n"});
    const char *url = TEXTF("%s127.0.0.1:%d%s", before_host, peer->port, path);
    assert_ends(rig_send(ADAPTER_ALERT, url), DELIVERY_ACCEPTED, "204");
    return peer->heard.bytes;
}

static void test_ntfy_gets_json_at_its_root(UNUSED void **state) {
    set_alert("Größe", "a\n\"b\"");
    const char *request = request_for("ntfy://:tk_1@", "/pager");
    assert_has(request, "POST / ");
    assert_has(request, "\nAuthorization: Bearer tk_1\r\n");
    assert_has(
        request,
        "{\"topic\":\"pager\",\"title\":\"Größe\",\"message\":\"a\\n\\\"b\\\"\",\"priority\":4");
    assert_has(request_for("ntfy://u:p@", "/pager"), "\nAuthorization: Basic dTpw\r\n");
}

static void test_gotify_gets_its_token(UNUSED void **state) {
    set_alert("T", "B");
    const char *request = request_for("gotify://", "/under/A1");
    assert_has(request, "POST /under/message ");
    assert_has(request, "\nX-Gotify-Key: A1\r\n");
    assert_has(request, "{\"title\":\"T\",\"message\":\"B\",\"priority\":8}");
    assert_has(request_for("http://", "/message?token=A1"), "POST /message?token=A1 ");
}

static void test_discord_gets_content_that_fits_and_pings_nobody(UNUSED void **state) {
    const char *path = "/api/webhooks/123456789012345678/T-k_n";
    set_alert("T", "@everyone");
    const char *request = request_for("http://", path);
    assert_has(request, TEXTF("POST %s?wait=true ", path));
    assert_has(request, "{\"content\":\"**T**\\n@everyone\",\"allowed_mentions\":{\"parse\":[]}}");
    assert_has(request_for("http://", "/api/v10/webhooks/123456789012345678/T?thread_id=1"),
               "/T?thread_id=1&wait=true ");
    assert_has(request_for("http://", TEXTF("%s/slack", path)), "\"text\":");
    assert_has(request_for("http://", "/api/webhooks/7/alerts"), "\"status\":");

    set_alert(TEXTF("%0500d", 0), TEXTF("%05000d", 0));
    json_t *body = json_loads(strchr(request_for("http://", path), '{'), 0, NULL);
    assert_in_range(json_string_length(json_object_get(body, "content")), 1900, 2000);
    json_decref(body);
}

static void test_a_plain_webhook_gets_the_status_and_ascii_headers(UNUSED void **state) {
    set_alert("Größe\r\nA: b", "\xff");
    const char *request = request_for("http://", "/hook");
    assert_has(request, "\nX-Title: Gr??e??A: b\r\nX-Priority: 4\r\n");
    assert_has(request, "\"message\":\"\xef\xbf\xbd\"");
    assert_has(request, "\"status\":\"firing\"");

    set_alert("T", "B");
    rig.message.is_good_news = true;
    assert_has(request_for("http://", "/hook"),
               "\"text\":\"T\\nB\",\"name\":\"disk\",\"status\":\"resolved\",\"at\":\"2");
}

static const char *mail_of(const char *title, const char *text) {
    struct alert_target target = {.from = "f@g", .to = {"a@b", "c@d"}};
    set_alert(title, text);
    return mail_message_compose(&rig.arena, &target, &rig.message, 1700000000000);
}

static void test_a_mail_is_complete(UNUSED void **state) {
    assert_string_equal(mail_of("Disk low", "é=1 \n.\n\nend"),
                        "Date: Tue, 14 Nov 2023 22:13:20 +0000\r\n"
                        "From: Sleetgarden <f@g>\r\n"
                        "To: a@b,\r\n c@d\r\n"
                        "Subject: Disk low\r\n"
                        "Message-ID: <a-1@g>\r\n"
                        "Auto-Submitted: auto-generated\r\n"
                        "MIME-Version: 1.0\r\n"
                        "Content-Type: text/plain; charset=UTF-8\r\n"
                        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
                        "=C3=A9=3D1=20\r\n=2E\r\n\r\nend\r\n");
    assert_has(mail_of("Größe", ""), "\nSubject: =?UTF-8?B?R3LDtsOfZQ==?=\r\n");
    assert_has(mail_of("=?x", ""), "\nSubject: =?UTF-8?B?PT94?=\r\n");
    assert_has(mail_of(TEXTF("%038dé", 0), ""), "?=\r\n =?UTF-8?B?w6k=?=\r\n");
}

static void test_any_text_makes_short_ascii_lines_and_no_header(UNUSED void **state) {
    static const char *const pieces[] = {".", "€", "\r\nBcc: x@y", "\r\n.\r\n", "\xff", "= "};
    for (size_t i = 0; i < COUNT(pieces); i++) {
        struct buffer text = {0};
        while (text.size < 20 * KIB) buffer_add_text(&text, pieces[i]);
        const char *mail = mail_of(TEXTF("é%s", text.bytes), text.bytes);
        buffer_release(&text);
        assert_in_range(strlen(mail), 4000, 20 * KIB);
        assert_lacks(arena_copy(&rig.arena, mail, (size_t)(strstr(mail, "\r\n\r\n") - mail)),
                     "Bcc");
        for (const char *line = mail, *end; (end = strstr(line, "\r\n")); line = end + 2) {
            assert_true(end - line <= 76 && line[0] != '.');
            for (const char *at = line; at < end; at++) assert_in_range(*at, ' ', '~');
        }
    }
}

static struct parcel *mail_to(const char *before_host, int port) {
    return rig_send(ADAPTER_ALERT, TEXTF("%s127.0.0.1:%d?from=f@g&to=a@b", before_host, port));
}

static void test_mail_reaches_the_recipients_that_exist(UNUSED void **state) {
    set_alert("T", "B");
    struct peer *peer =
        PEER(GREETING, HELLO, LOGIN("235 ok\r\n"), {"MAIL FROM:<f@g>", "250 ok\r\n"},
             {"RCPT TO:<a@b>", "550 no\r\n"}, {"RCPT TO:<c@d>", "250 ok\r\n"},
             {"DATA", "354 go on\r\n"}, VERDICT("250 ok\r\n"));
    const char *url = TEXTF("smtp://u:p@127.0.0.1:%d?from=f@g&to=a@b,c@d", peer->port);
    assert_ends(rig_send(ADAPTER_ALERT, url), DELIVERY_ACCEPTED, "250");
    assert_has(peer->heard.bytes, "\nAHUAcA==\r\n");
    assert_has(peer->heard.bytes, "\r\n\r\nB\r\n.\r\n");
}

static void test_each_end_of_a_mail_has_its_outcome(UNUSED void **state) {
    const struct {
        int port;
        enum delivery_outcome outcome;
        const char *detail;
    } cases[] = {
        {peer_dead_port(), DELIVERY_UNREACHABLE, "cannot connect"},
        {PEER({"", "554 no\r\n"})->port, DELIVERY_UNREACHABLE, "554"},
        {PEER(GREETING, HELLO, LOGIN("535 no\r\n"))->port, DELIVERY_UNREACHABLE, "password"},
        {PEER(GREETING, HELLO, LOGIN("235 ok\r\n"), ENVELOPE, VERDICT("451 later\r\n"))->port,
         DELIVERY_UNREACHABLE, "451"},
        {PEER(GREETING, HELLO, LOGIN("235 ok\r\n"), ENVELOPE, VERDICT("554 no\r\n"))->port,
         DELIVERY_REFUSED, "554"},
        {PEER(GREETING, HELLO, LOGIN("235 ok\r\n"), ENVELOPE, VERDICT(NULL))->port,
         DELIVERY_UNANSWERED, "no answer"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ends(mail_to("smtp://u:hunter2@", cases[i].port), cases[i].outcome, cases[i].detail);
    }
}

static void test_a_relay_on_loopback_may_be_self_signed(UNUSED void **state) {
    int upgraded = rig_tls_before(PEER(HELLO, ENVELOPE, VERDICT("250 ok\r\n")), "starttls");
    int secure = rig_tls_before(PEER(GREETING, HELLO, ENVELOPE, VERDICT("250 ok\r\n")), "at-once");
    assert_ends(mail_to("smtp://", upgraded), DELIVERY_ACCEPTED, "250");
    assert_ends(mail_to("smtps://", secure), DELIVERY_ACCEPTED, "250");
}

/* libcurl itself resolves relay.localhost to loopback, but the publisher takes it for another
 * machine. */
static void test_any_other_relay_needs_a_trusted_certificate(UNUSED void **state) {
    int upgraded = rig_tls_before(PEER(HELLO, ENVELOPE, VERDICT("250 ok\r\n")), "starttls");
    int secure = rig_tls_before(PEER(GREETING, HELLO, ENVELOPE, VERDICT("250 ok\r\n")), "at-once");
    const char *urls[] = {TEXTF("smtp://relay.localhost:%d?to=a@b", upgraded),
                          TEXTF("smtps://relay.localhost:%d?to=a@b", secure)};
    setenv("no_proxy", "*", 1);
    for (size_t i = 0; i < COUNT(urls); i++)
        assert_ends(rig_send(ADAPTER_ALERT, urls[i]), DELIVERY_UNREACHABLE, "certificate");
    rig_trust_tls();
    for (size_t i = 0; i < COUNT(urls); i++)
        assert_ends(rig_send(ADAPTER_ALERT, urls[i]), DELIVERY_ACCEPTED, "250");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_ntfy_gets_json_at_its_root),
        RIG_TEST(test_gotify_gets_its_token),
        RIG_TEST(test_discord_gets_content_that_fits_and_pings_nobody),
        RIG_TEST(test_a_plain_webhook_gets_the_status_and_ascii_headers),
        RIG_TEST(test_a_mail_is_complete),
        RIG_TEST(test_any_text_makes_short_ascii_lines_and_no_header),
        RIG_TEST(test_mail_reaches_the_recipients_that_exist),
        RIG_TEST(test_each_end_of_a_mail_has_its_outcome),
        RIG_TEST(test_a_relay_on_loopback_may_be_self_signed),
        RIG_TEST(test_any_other_relay_needs_a_trusted_certificate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
