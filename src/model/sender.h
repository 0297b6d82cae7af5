/* A sender is an account, or one of its links. Workers and threads are shared fairly among senders.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sender {
    int64_t owner_key; /* 0 for the server's own work */
    int64_t link_key;  /* 0 unless the work came through a link */
};

static inline bool sender_equal(struct sender a, struct sender b) {
    return a.owner_key == b.owner_key && a.link_key == b.link_key;
}

/* The key by which a thread pool shares its time. All links of an account have the same key, so
 * making more links gains nothing. */
static inline size_t sender_client_key(struct sender sender) {
    return 2 * (size_t)sender.owner_key + (sender.link_key != 0);
}
