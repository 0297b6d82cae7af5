/* Events reach a real Redis, and trouble with the server blames no event. */
/* Runs on: sanitizers, disk. */
#include <string.h>

#include "rig.h"

static int port;

static struct child *start_redis(const char *options) {
    struct child *redis = rig_spawn(
        TEXTF("exec redis-server --bind 127.0.0.1 --port %d --unixsocket r.sock --save '' %s", port,
              options));
    AWAIT(strstr(rig_output(redis), "to accept connections"));
    return redis;
}

static const char *ask(const char *command) {
    return rig_run(TEXTF("redis-cli -s r.sock %s", command));
}

static struct parcel *add(const char *login, const char *tail) {
    return rig_send(ADAPTER_REDIS, TEXTF("redis://%s127.0.0.1:%d%s", login, port, tail));
}

static void test_entries_arrive_in_order_over_one_connection(UNUSED void **state) {
    port = peer_dead_port();
    start_redis("");
    struct parcel *parcels[200];
    for (size_t i = 0; i < COUNT(parcels); i++) {
        rig.message.id = TEXTF("e %zu %%s", i);
        parcels[i] = add("", "");
        if (i == 100) assert_ends(parcels[i], DELIVERY_ACCEPTED, "added");
    }
    for (size_t i = 0; i < COUNT(parcels); i++) assert_ends(parcels[i], DELIVERY_ACCEPTED, "added");
    assert_has(ask("info stats"), "total_connections_received:2\r");
    assert_string_equal(ask("xlen sleetgarden:events"), "200");
    assert_has(ask("xrevrange sleetgarden:events + - count 1"),
               "\neventId\ne 199 %s\neventType\nPhotoReady\ncorrelationId\nc1\nevent\n{\"a\":1}");
}

static void test_the_url_chooses_socket_database_stream_and_length(UNUSED void **state) {
    port = peer_dead_port();
    start_redis("");
    rig.message.correlation_id = NULL;
    for (int i = 0; i < 3; i++) assert_ends(add("", "/2?stream=s&maxlen=2"), DELIVERY_ACCEPTED, "");
    assert_string_equal(ask("-n 2 xlen s"), "2");
    assert_ends(rig_send(ADAPTER_REDIS, TEXTF("unix://%s/r.sock?db=3&stream=s", rig.folder)),
                DELIVERY_ACCEPTED, "");
    assert_ends(rig_send(ADAPTER_REDIS, TEXTF("redis://localhost:%d/3?stream=s", port)),
                DELIVERY_ACCEPTED, "");
    assert_string_equal(ask("-n 3 xlen s"), "2");

    assert_ends(add("", "/99"), DELIVERY_UNREACHABLE, "no database");
    assert_ends(add(":hunter2@", ""), DELIVERY_UNREACHABLE, "no password");
    assert_string_equal(ask("dbsize"), "0");
}

static void test_logins(UNUSED void **state) {
    port = peer_dead_port();
    start_redis("--requirepass p@ss --user ann on '>word' '~*' +xadd --user bob on '>word'");
    assert_ends(add("", ""), DELIVERY_UNREACHABLE, "NOAUTH");
    assert_ends(add(":hunter2@", ""), DELIVERY_UNREACHABLE, "WRONGPASS");
    assert_ends(add("bob:word@", ""), DELIVERY_UNREACHABLE, "NOPERM");
    assert_ends(add(":p%40ss@", ""), DELIVERY_ACCEPTED, "");
    assert_ends(add("ann:word@", ""), DELIVERY_ACCEPTED, "");
}

static void test_a_server_in_trouble_is_unreachable_until_it_is_cured(UNUSED void **state) {
    port = peer_dead_port();
    start_redis("");
    const char *cases[][3] = {
        {"set sleetgarden:events x", "WRONGTYPE", "flushall"},
        {"config set maxmemory 1", "OOM", "config set maxmemory 0"},
        {TEXTF("replicaof 127.0.0.1 %d", peer_dead_port()), "READONLY", "replicaof no one"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ask(cases[i][0]);
        struct parcel *first = add("", ""), *second = add("", "");
        assert_ends(first, DELIVERY_UNREACHABLE, cases[i][1]);
        assert_ends(second, DELIVERY_UNREACHABLE, cases[i][1]);
        ask(cases[i][2]);
        assert_ends(add("", ""), DELIVERY_ACCEPTED, "");
    }
}

static void test_it_reconnects_after_a_restart(UNUSED void **state) {
    port = peer_dead_port();
    for (int i = 0; i < 2; i++) {
        assert_ends(add("", ""), DELIVERY_UNREACHABLE, "cannot connect");
        assert_ends(rig_send(ADAPTER_REDIS, TEXTF("unix://%s/r.sock", rig.folder)),
                    DELIVERY_UNREACHABLE, "cannot connect");
        struct child *redis = start_redis("");
        assert_ends(add("", ""), DELIVERY_ACCEPTED, "");
        rig_kill(redis);
    }
}

static void test_the_reply_to_a_cancelled_entry_is_not_taken_for_the_next(UNUSED void **state) {
    struct peer *peer = PEER({"second", "$3\r\n1-1\r\n-OOM\r\n"});
    port = peer->port;
    struct parcel *first = add("", "");
    AWAIT(strstr(peer->heard.bytes, "XADD"));
    publisher_cancel(rig.publisher, &first->delivery);
    rig.message.id = "second";
    assert_ends(add("", ""), DELIVERY_UNREACHABLE, "OOM");
    assert_ends(first, DELIVERY_CANCELLED, "");
}

static void test_odd_replies(UNUSED void **state) {
    static const struct {
        const char *reply;
        enum delivery_outcome outcome;
        const char *detail;
    } cases[] = {
        {"-LOADING x\r\n", DELIVERY_UNREACHABLE, "LOADING"},
        {"-MISCONF x\r\n", DELIVERY_UNREACHABLE, "MISCONF"},
        {"-ERR hunter2\r\n", DELIVERY_UNREACHABLE, "turns entries away"},
        {":1\r\n", DELIVERY_UNREACHABLE, "turns entries away"},
        {"-ERR Protocol error: invalid bulk length\r\n", DELIVERY_REFUSED, "too large"},
        {"HTTP/1.1 400 No\r\n\r\n", DELIVERY_UNANSWERED, "not Redis"},
        {NULL, DELIVERY_UNANSWERED, "no answer"},
        {"$3\r\n1-1\r\n+unasked\r\n", DELIVERY_ACCEPTED, "added"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        port = PEER({"}", cases[i].reply})->port;
        assert_ends(add("", ""), cases[i].outcome, cases[i].detail);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_entries_arrive_in_order_over_one_connection),
        RIG_TEST(test_the_url_chooses_socket_database_stream_and_length),
        RIG_TEST(test_logins),
        RIG_TEST(test_a_server_in_trouble_is_unreachable_until_it_is_cured),
        RIG_TEST(test_it_reconnects_after_a_restart),
        RIG_TEST(test_the_reply_to_a_cancelled_entry_is_not_taken_for_the_next),
        RIG_TEST(test_odd_replies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
