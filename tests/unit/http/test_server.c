/* Listening, the limit on connections, and stopping. */
/* Runs on: sanitizers, disk. */
#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/un.h>
#include <unistd.h>

#include "rig.h"

static struct client *served_client(void) {
    struct client *c = client_saying(GET("/hello"));
    assert_string_equal(client_reply(c).body, "hello");
    return c;
}

static struct client *local_client(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    struct err e;
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof(sa_family_t)), 0); /* any name */
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &size), 0);
    assert_true(http_server_listen_local(rig.server, fd, &e));

    struct client *c = client_on(socket(AF_UNIX, SOCK_STREAM, 0));
    assert_int_equal(connect(c->fd, (struct sockaddr *)&address, size), 0);
    return c;
}

static void test_a_failure_to_listen_names_the_cause(void **state) {
    (void)state;
    struct err e;
    rig_start();
    assert_false(http_server_listen(rig.server, "127.0.0.1", &rig.port, &e));
    assert_non_null(strstr(e.text, "Address already in use"));
    assert_false(http_server_listen(rig.server, "nonsense", &rig.port, &e));
    assert_non_null(strstr(e.text, "numeric"));
    assert_false(http_server_listen(rig.server, "127.0.0.1", &(int){65536}, &e));
    assert_non_null(strstr(e.text, "65535"));
}

static void test_an_ipv6_socket_shows_ipv4_peers_as_such(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"::ffff:127.0.0.1", "127.0.0.1"}, {"::1", "::1"}};
    rig_start();
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct err e;
        int port = 0;
        if (!http_server_listen(rig.server, rows[i][0], &port, &e)) {
            assert_int_equal(e.code, ERR_IO);
            SKIP_BECAUSE("this machine has no IPv6");
        }
        struct client *c = client_at(rows[i][1], port);
        client_say(c, GET("/"));
        assert_string_equal(client_reply(c).body + strlen("GET /  test "), rows[i][1]);
    }
}

static void test_local_clients_are_above_the_limits(void **state) {
    (void)state;
    rig.limits.connections = 1;
    rig.limits.idle_ms = SHORT_MS;
    rig_start();
    struct client *local = local_client();
    struct client *remote = served_client();
    served_client();
    client_await_end(remote);
    rig_run_for(SHORT_MS);

    client_say(local, GET("/hold"));
    AWAIT(rig.held);
    assert_true(rig.held->is_local);
    assert_string_equal(rig.held->peer, "local");
    client_close(local);
    AWAIT(rig.aborts == 1);
}

static void test_the_longest_idle_makes_room_and_then_a_trickler(void **state) {
    (void)state;
    rig.limits.connections = 3;
    rig_start();
    struct client *trickler = client_saying("GET /");
    struct client *recent = served_client();
    struct client *longest_idle = served_client();
    client_say(recent, GET("/hello"));
    assert_int_equal(client_reply(recent).status, 200);
    rig_run_for(SHORT_MS);

    struct client *victims[] = {longest_idle, recent, trickler};
    for (int i = 0; i < (int)COUNT(victims); i++) {
        client_saying(POST("/echo") CHUNKED);
        AWAIT(rig.requests == 4 + i);
        client_await_end(victims[i]);
    }
}

static void test_when_all_are_busy_newcomers_wait_and_are_all_served(void **state) {
    (void)state;
    rig.limits.connections = 1;
    rig_start();
    struct client *busy = client_saying(GET("/hold"));
    AWAIT(rig.held);
    struct client *waiting[4];
    for (size_t i = 0; i < COUNT(waiting); i++) waiting[i] = client_saying(GET("/hello"));
    rig_run_for(SHORT_MS);
    assert_int_equal(rig.requests, 1);

    http_answer(rig.held, 204, NULL, 0);
    assert_int_equal(client_reply(busy).status, 204);
    for (size_t i = 0; i < COUNT(waiting); i++)
        assert_string_equal(client_reply(waiting[i]).body, "hello");
}

/* Returns the limit as it was. */
static struct rlimit use_up_descriptors(void) {
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, before.rlim_max});
    return before;
}

static void test_without_descriptors_the_listener_rests_and_recovers(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_saying(GET("/hello"));
    struct rlimit before = use_up_descriptors();
    int turns = 0;
    for (uint64_t start = uv_now(&rig.loop); uv_now(&rig.loop) < start + SHORT_MS; turns++)
        rig_turn("time to pass");
    setrlimit(RLIMIT_NOFILE, &before);

    assert_int_equal(rig.requests, 0);
    assert_in_range(turns, 1, 5 * SHORT_MS); /* the rig itself wakes once a millisecond */
    assert_string_equal(client_reply(c).body, "hello");
}

static void test_without_descriptors_an_idle_connection_makes_room(void **state) {
    (void)state;
    rig_start();
    struct client *idle = served_client();
    struct client *c = client_saying(GET("/hello"));
    struct rlimit before = use_up_descriptors();
    AWAIT(rig.requests == 2);
    setrlimit(RLIMIT_NOFILE, &before);
    assert_string_equal(client_reply(c).body, "hello");
    client_await_end(idle);
}

/* The sanitizer has an allocator of its own, of which mallinfo2 knows nothing. */
static size_t heap_bytes(void) {
    size_t (*of_sanitizer)(void) = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    return of_sanitizer ? of_sanitizer() : mallinfo2().uordblks;
}

/* The count takes in the test's own clients. */
static void test_idle_connections_hold_little_memory(void **state) {
    (void)state;
    const size_t count = 300;
    const char *request = arena_printf(&test_arena, GET("/hello?%s"), repeated("a", 7 * KIB));
    rig_start();
    size_t before = heap_bytes();
    for (size_t i = 0; i < count; i++) {
        struct client *c = client_saying("\r\nGET");
        rig_turn("half a head to be read");
        client_say(c, request + strlen("GET"));
        assert_int_equal(client_reply(c).status, 200);
    }
    assert_in_range((heap_bytes() - before) / count, 1, 2 * KIB);
}

static void test_stopping_lets_open_exchanges_finish(void **state) {
    (void)state;
    rig_start();
    struct client *idle = served_client();
    struct client *busy = client_saying(GET("/hold") GET("/hello"));
    AWAIT(rig.held);
    rig_close(HOUR_MS);
    client_await_end(idle);
    assert_false(rig.is_closed);

    http_answer(rig.held, 200, "done", 4);
    struct reply r = client_reply(busy);
    assert_true(reply_has(&r, "Connection: close\r\n"));
    AWAIT(rig.is_closed);
    assert_true(rig.requests == 2 && rig.aborts == 0);
}

static void test_after_the_grace_all_is_aborted_but_still_answered(void **state) {
    (void)state;
    rig.entity = (struct http_entity){"v1", 32 * MIB, arena_new(&test_arena, 32 * MIB), .fd = -1};
    rig_start();
    client_saying(GET("/entity"));
    struct client *uploading = client_saying(POST("/echo") CHUNKED);
    struct client *waiting = client_saying(GET("/hold"));
    AWAIT(rig.requests == 3);
    rig_close(20);
    AWAIT(rig.aborts == 2 && rig.finishes == 2);
    assert_int_equal(rig.abort.code, ERR_BUSY);
    assert_non_null(strstr(client_reply(uploading).body, "stopping"));
    assert_false(rig.is_closed);

    http_answer(rig.held, 503, NULL, 0);
    assert_int_equal(client_reply(waiting).status, 503);
    AWAIT(rig.is_closed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_failure_to_listen_names_the_cause),
        RIG_TEST(test_an_ipv6_socket_shows_ipv4_peers_as_such),
        RIG_TEST(test_local_clients_are_above_the_limits),
        RIG_TEST(test_the_longest_idle_makes_room_and_then_a_trickler),
        RIG_TEST(test_when_all_are_busy_newcomers_wait_and_are_all_served),
        RIG_TEST(test_without_descriptors_the_listener_rests_and_recovers),
        RIG_TEST(test_without_descriptors_an_idle_connection_makes_room),
        RIG_TEST(test_idle_connections_hold_little_memory),
        RIG_TEST(test_stopping_lets_open_exchanges_finish),
        RIG_TEST(test_after_the_grace_all_is_aborted_but_still_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
