/* A real server on loopback and raw clients for it. Both share the test's thread: whatever waits
 * here runs the loop meanwhile, and a test may look at the handler's state at any time.
 *
 *     /hello       answers "hello"             /hold     leaves the exchange in rig.held
 *     /echo        answers with the body       /refuse   answers 413 without reading the body
 *     /status/N    answers N                   /entity   answers with rig.entity
 *     other paths  answer "METHOD PATH QUERY HOST PEER"
 */
#pragma once

#include "../testing.h"
#include "base/buffer.h"
#include "http/server.h"

#define HOST "Host: test\r\n"
#define GET(path) "GET " path " HTTP/1.1\r\n" HOST "\r\n"
#define POST(path) "POST " path " HTTP/1.1\r\n" HOST
#define CHUNKED "Transfer-Encoding: chunked\r\n\r\n"
#define SHORT_MS 200 /* for a limit that a test means to reach */

struct rig {
    uv_loop_t loop;
    struct http_limits limits; /* generous; change them before rig_start */
    struct http_server *server;
    int port;
    struct http_entity entity;
    bool pauses_on_data;

    struct http_exchange *held; /* the latest, until it finishes */
    struct buffer body;         /* all that rig_reader was given */
    struct err refusal, abort;  /* the latest of each */
    int requests, ends, aborts, finishes;
    int finished_status;
    int64_t sent_bytes;
    bool is_closed;
};
extern struct rig rig;
extern const struct http_body_reader rig_reader; /* Records, and does not answer. */

int rig_set_up(void **state);
int rig_tear_down(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

void rig_start(void);
void rig_close(int64_t grace_ms);
void rig_run_for(int64_t ms); /* To show that something does not happen. */
void rig_turn(const char *awaited);
#define AWAIT(condition) \
    while (!(condition)) rig_turn(#condition)

/* Clients and their answers live until the end of the test. */
struct client {
    int fd;
    struct buffer received; /* and not yet taken as an answer */
    bool has_ended, was_reset;
    struct client *older;
};

struct reply {
    int status;
    const char *head, *body;
    size_t size;
};

struct client *client_on(int fd); /* Takes over a socket. */
struct client *client_at(const char *host, int port);
struct client *client_saying(const char *text); /* Connects to the rig and sends it. */
void client_send(struct client *c, const void *bytes, size_t size);
void client_say(struct client *c, const char *text);
size_t client_send_until_blocked(struct client *c, const char *bytes, size_t size);
size_t client_receive(struct client *c, size_t max_bytes); /* What is there, without waiting. */
struct reply client_reply(struct client *c);
struct reply client_reply_head(struct client *c); /* For an answer to HEAD. */
void client_await_end(struct client *c);
void client_close(struct client *c);
void client_reset(struct client *c);
void clients_release(void);

struct reply ask(const char *request); /* On a connection of its own. */
bool reply_has(const struct reply *r, const char *text_in_head);

extern struct arena test_arena;
char *noise(size_t size);
char *repeated(const char *text, size_t times);
