/* A loop, a publisher and a folder, fresh for each test, with receivers on loopback. */
#pragma once

#include "../testing.h"
#include "base/buffer.h"
#include "publish/publisher.h"

#define SECRET "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
#define TEXTF(...) arena_printf(&rig.arena, __VA_ARGS__)

extern struct rig {
    uv_loop_t loop;
    struct arena arena;
    struct publisher *publisher;
    struct message message; /* what the next delivery carries */
    const char *folder;
} rig;

int rig_open(void **state);
int rig_close(void **state); /* Fails if the publisher left anything on the loop. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_open, rig_close)

/* Runs the loop until the condition holds; fails after a minute. */
#define AWAIT(condition) \
    for (uint64_t began = uv_hrtime(); !(condition);) rig_turn(began)
void rig_turn(uint64_t began_ns);

void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

struct parcel {
    struct delivery delivery;
    int done_count;
};
struct parcel *rig_send(enum adapter adapter, const char *url);
void assert_ends(struct parcel *parcel, enum delivery_outcome outcome, const char *detail);

/* A shell command in the folder. Its output goes to the file that rig_output reads. */
struct child;
struct child *rig_spawn(const char *command);
const char *rig_output(const struct child *child);
void rig_kill(struct child *child);
const char *rig_run(const char *command); /* Awaits the end, and returns the output. */

/* A receiver that follows a script, across connections, and then falls silent. */
struct step {
    const char *heard; /* awaited first; "" for a greeting */
    const char *said;  /* NULL hangs up */
};
struct peer {
    int port;
    int connections;
    struct buffer heard;
};
struct peer *peer_open(const struct step *steps, size_t count);
#define PEER(...) peer_open((struct step[]){__VA_ARGS__}, COUNT(((struct step[]){__VA_ARGS__})))
void peer_close_all(void);
int peer_dead_port(void); /* Refuses connections, unless a server binds it with SO_REUSEADDR. */

/* Puts TLS before a peer, "at-once" or after "starttls", and returns the port. Its certificate is
 * for 127.0.0.1 and relay.localhost, and is trusted only after rig_trust_tls. */
int rig_tls_before(const struct peer *peer, const char *when);
void rig_trust_tls(void);
