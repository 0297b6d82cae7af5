#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "rig.h"

#define BLOCKED_AFTER_TURNS 100

static struct client *newest;

struct client *client_on(int fd) {
    assert_true(fd >= 0);
    struct client *c = ARENA_NEW(&test_arena, struct client);
    *c = (struct client){.fd = fd, .older = newest};
    buffer_add_text(&c->received, "");
    newest = c;
    return c;
}

/* The buffers are fixed, so that tests know how much it takes to fill them. */
struct client *client_at(const char *host, int port) {
    struct sockaddr_storage address;
    assert_true(uv_ip4_addr(host, port, (struct sockaddr_in *)&address) == 0 ||
                uv_ip6_addr(host, port, (struct sockaddr_in6 *)&address) == 0);
    struct client *c = client_on(socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    setsockopt(c->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(c->fd, SOL_SOCKET, SO_RCVBUF, &(int){128 * KIB}, sizeof(int));
    assert_int_equal(connect(c->fd, (struct sockaddr *)&address, sizeof address), 0);
    return c;
}

struct client *client_saying(const char *text) {
    struct client *c = client_at("127.0.0.1", rig.port);
    client_say(c, text);
    return c;
}

static size_t send_some(struct client *c, const char *bytes, size_t size) {
    ssize_t sent = send(c->fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    CHECK(sent >= 0 || errno == EAGAIN, "send: %s", strerror(errno));
    return (size_t)LARGER(sent, 0);
}

void client_send(struct client *c, const void *bytes, size_t size) {
    size_t sent = 0;
    AWAIT((sent += send_some(c, (const char *)bytes + sent, size - sent)) == size);
}

void client_say(struct client *c, const char *text) {
    client_send(c, text, strlen(text));
}

size_t client_send_until_blocked(struct client *c, const char *bytes, size_t size) {
    size_t sent = 0;
    for (int idle_turns = 0; sent < size && idle_turns < BLOCKED_AFTER_TURNS;) {
        size_t more = send_some(c, bytes + sent, size - sent);
        sent += more;
        idle_turns = more > 0 ? 0 : idle_turns + 1;
        rig_turn("the socket to fill");
    }
    return sent;
}

size_t client_receive(struct client *c, size_t max_bytes) {
    static char bytes[MIB];
    ssize_t size = recv(c->fd, bytes, SMALLER(max_bytes, sizeof bytes), MSG_DONTWAIT);
    if (size > 0) buffer_add(&c->received, bytes, (size_t)size);
    if (size < 0 && errno != EAGAIN) c->was_reset = true;
    if (size == 0 || c->was_reset) c->has_ended = true;
    return (size_t)LARGER(size, 0);
}

static void receive_more(struct client *c) {
    CHECK(!c->has_ended, "the connection ended after \"%.200s\"", c->received.bytes);
    if (client_receive(c, SIZE_MAX) == 0) rig_turn("an answer");
}

static char *take(struct client *c, size_t size) {
    while (c->received.size < size) receive_more(c);
    char *taken = arena_copy(&test_arena, c->received.bytes, size);
    c->received.size -= size;
    memmove(c->received.bytes, c->received.bytes + size, c->received.size + 1);
    return taken;
}

struct reply client_reply_head(struct client *c) {
    const char *end;
    while (!(end = memmem(c->received.bytes, c->received.size, "\r\n\r\n", 4))) receive_more(c);
    const char *head = take(c, (size_t)(end - c->received.bytes) + 4);
    assert_memory_equal(head, "HTTP/1.1 ", 9);
    return (struct reply){.status = (int)strtol(head + 9, NULL, 10), .head = head, .body = ""};
}

struct reply client_reply(struct client *c) {
    struct reply r = client_reply_head(c);
    const char *length = strstr(r.head, "\r\nContent-Length: ");
    if (length) r.size = strtoul(length + strlen("\r\nContent-Length: "), NULL, 10);
    r.body = take(c, r.size);
    return r;
}

void client_await_end(struct client *c) {
    while (!c->has_ended) receive_more(c);
}

void client_close(struct client *c) {
    if (c->fd >= 0) close(c->fd);
    c->fd = -1;
}

void client_reset(struct client *c) {
    setsockopt(c->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    client_close(c);
}

void clients_release(void) {
    for (; newest; newest = newest->older) {
        client_close(newest);
        buffer_release(&newest->received);
    }
}

struct reply ask(const char *request) {
    struct client *c = client_saying(request);
    struct reply r = client_reply(c);
    client_close(c);
    return r;
}

bool reply_has(const struct reply *r, const char *text_in_head) {
    return strstr(r->head, text_in_head) != NULL;
}
