/* Makes previews while their requests wait, and puts them into the cache. This is not a stage,
 * since nothing is owed once the request has gone. Make every call on the loop. */
#pragma once

#include <sys/queue.h>

#include "app/photos/preview.h"
#include "jobs/job.h"

struct previewer;

struct preview_request {
    /* Set by the caller, who keeps it until `done`. */
    const struct preview *preview;
    struct sender sender; /* who is asking */
    bool (*is_abandoned)(struct preview_request *);

    /* After a success, `fd` reads the preview. `file` and `fd` are valid only during the call. */
    void (*done)(struct preview_request *, struct blob file, int fd, const struct err *e);

    SLIST_ENTRY(preview_request) link;
};

struct previewer *previewer_open(const struct services *services);

/* Requests for one preview share a render. */
void previewer_request(struct previewer *previewer, struct preview_request *request);

/* Notes in the background that a cached preview has been used. */
void previewer_touch(struct previewer *previewer, const char *key, struct sender sender);

/* Starts no more renders. It frees itself when the last has ended. */
void previewer_close(struct previewer *previewer);
