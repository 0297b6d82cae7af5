/* Whatever the adapter, a delivery ends once, and a silent receiver holds up no other. */
/* Runs on: sanitizers, disk. */
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rig.h"

static atomic_int skipped_s;

/* libuv and libcurl get this program's clocks, so a test need not sit out a deadline. */
int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_MONOTONIC || clock_id == CLOCK_MONOTONIC_COARSE) tp->tv_sec += skipped_s;
    return result;
}

struct stall {
    enum adapter adapter;
    enum delivery_outcome outcome;
    const char *url;
    struct peer *peer;
    const char *last_words;
    struct parcel *parcel;
};
#define STALL_COUNT 6

static void send_to_silent_receivers(struct stall stalls[STALL_COUNT]) {
    struct peer *mute_after_the_mail =
        PEER({"", "220 hello\r\n"}, {"EHLO", "250 ok\r\n"}, {"MAIL", "250 ok\r\n"},
             {"RCPT", "250 ok\r\n"}, {"DATA", "354 go on\r\n"});
    const struct stall kinds[STALL_COUNT] = {
        {ADAPTER_WEBHOOK, DELIVERY_UNANSWERED, "http://", peer_open(NULL, 0), "}", NULL},
        {ADAPTER_WEBHOOK, DELIVERY_UNREACHABLE, "https://", peer_open(NULL, 0), "", NULL},
        {ADAPTER_REDIS, DELIVERY_UNANSWERED, "redis://", peer_open(NULL, 0), "}", NULL},
        {ADAPTER_REDIS, DELIVERY_UNREACHABLE, "redis://:p@", peer_open(NULL, 0), "AUTH", NULL},
        {ADAPTER_ALERT, DELIVERY_UNREACHABLE, "smtp://", peer_open(NULL, 0), "", NULL},
        {ADAPTER_ALERT, DELIVERY_UNANSWERED, "smtp://", mute_after_the_mail, "\n.\r\n", NULL},
    };
    for (size_t i = 0; i < STALL_COUNT; i++) {
        struct stall *stall = &stalls[i];
        *stall = kinds[i];
        stall->url = TEXTF("%s127.0.0.1:%d%s", stall->url, stall->peer->port,
                           stall->adapter == ADAPTER_ALERT ? "?to=a@b" : "");
        stall->parcel = rig_send(stall->adapter, stall->url);
    }
}

static void await_last_words(const struct stall stalls[STALL_COUNT]) {
    for (const struct stall *at = stalls; at < stalls + STALL_COUNT; at++) {
        AWAIT(at->peer->connections && strstr(at->peer->heard.bytes, at->last_words));
    }
}

static void cancel_all(const struct stall stalls[STALL_COUNT]) {
    for (size_t i = 0; i < STALL_COUNT; i++) {
        publisher_cancel(rig.publisher, &stalls[i].parcel->delivery);
        publisher_cancel(rig.publisher, &stalls[i].parcel->delivery);
        assert_int_equal(stalls[i].parcel->done_count, 0);
    }
    for (size_t i = 0; i < STALL_COUNT; i++) {
        assert_ends(stalls[i].parcel, DELIVERY_CANCELLED, "cancelled");
        publisher_cancel(rig.publisher, &stalls[i].parcel->delivery);
    }
}

static void test_silence_times_out_while_others_are_served(UNUSED void **state) {
    struct stall stalls[STALL_COUNT];
    send_to_silent_receivers(stalls);
    await_last_words(stalls);
    int port = PEER({"}", "HTTP/1.1 204 OK\r\n\r\n"})->port;
    assert_ends(rig_send(ADAPTER_WEBHOOK, TEXTF("http://127.0.0.1:%d", port)), DELIVERY_ACCEPTED,
                "");
    for (size_t i = 0; i < STALL_COUNT; i++) assert_int_equal(stalls[i].parcel->done_count, 0);
    skipped_s += 20;
    for (size_t i = 0; i < STALL_COUNT; i++) {
        assert_ends(stalls[i].parcel, stalls[i].outcome, "timed out");
    }
}

static void test_a_webhook_waits_the_15_s_that_the_standard_asks_for(UNUSED void **state) {
    struct peer *slow = peer_open(NULL, 0);
    struct parcel *parcel = rig_send(ADAPTER_WEBHOOK, TEXTF("http://127.0.0.1:%d", slow->port));
    AWAIT(slow->connections && strstr(slow->heard.bytes, "}"));
    skipped_s += 15;
    int port = PEER({"}", "HTTP/1.1 204 OK\r\n\r\n"})->port;
    assert_ends(rig_send(ADAPTER_WEBHOOK, TEXTF("http://127.0.0.1:%d", port)), DELIVERY_ACCEPTED,
                "");
    assert_int_equal(parcel->done_count, 0);
    skipped_s += 15;
    assert_ends(parcel, DELIVERY_UNANSWERED, "timed out");
}

static void test_cancelling_at_once(UNUSED void **state) {
    struct stall stalls[STALL_COUNT];
    send_to_silent_receivers(stalls);
    cancel_all(stalls);
}

static void test_cancelling_while_an_answer_is_awaited(UNUSED void **state) {
    struct stall stalls[STALL_COUNT];
    send_to_silent_receivers(stalls);
    await_last_words(stalls);
    cancel_all(stalls);
}

static void test_only_a_delivery_keeps_the_loop_alive(UNUSED void **state) {
    assert_false(uv_loop_alive(&rig.loop));
    int port = peer_dead_port();
    struct parcel *parcels[] = {
        rig_send(ADAPTER_WEBHOOK, TEXTF("http://localhost:%d", port)),
        rig_send(ADAPTER_REDIS, TEXTF("redis://127.0.0.1:%d", port)),
        rig_send(ADAPTER_ALERT, TEXTF("smtp://127.0.0.1:%d?to=a@b", port)),
    };
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT(parcels); i++) assert_int_equal(parcels[i]->done_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_silence_times_out_while_others_are_served),
        RIG_TEST(test_a_webhook_waits_the_15_s_that_the_standard_asks_for),
        RIG_TEST(test_cancelling_at_once),
        RIG_TEST(test_cancelling_while_an_answer_is_awaited),
        RIG_TEST(test_only_a_delivery_keeps_the_loop_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
