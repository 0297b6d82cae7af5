/* The server's side of sleetgarden-render: starts and restarts it, admits pictures by the memory
 * that they need, keeps their deadlines and checks every answer. Every call is made on the loop,
 * none blocks, and no callback runs from inside the call that caused it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/arena.h"
#include "model/failure.h"
#include "model/look_alikes/likeness.h"
#include "model/picture.h"
#include "model/redaction.h"
#include "model/sender.h"
#include "model/text/ocr.h"
#include "workers/health.h"

/* Strings must outlive the renderer. */
struct renderer_config {
    const char *program;
    bool allow_unconfined;
    int64_t max_pixels;
    int64_t max_side;
    int64_t max_frames;
    int64_t memory_bytes;             /* for all renders together, but for the reserve */
    int64_t timeout_ms;               /* for each, not counting its wait for memory */
    void (*on_change)(void *context); /* after any change of renderer_health */
    void *context;
};

/* A WebP file whose header and size were checked against the picture's dimensions. */
struct thumbnail {
    const uint8_t *bytes;
    size_t size;
};

struct render {
    /* Set by the caller. */
    int fd;               /* read-only; stays the caller's, and open until `done` */
    struct sender sender; /* whose picture it is */
    bool is_preview;      /* make only a preview, as thumbnails[VARIANT_L] */
    int rotation;         /* of a preview, in degrees clockwise */
    bool only_metadata;   /* gives the picture's type and times and its description, and no more */
    bool only_likeness;   /* gives the likeness, and no thumbnails */
    struct ocr_request ocr;
    struct arena *arena; /* receives the thumbnails */
    void (*done)(struct render *);

    /* Set before `done`. After a failure, only what only_metadata gives may be known. */
    struct failure failure;
    struct picture picture;
    struct description description;
    struct likeness likeness;
    struct thumbnail thumbnails[VARIANT_COUNT];
    struct redaction redaction;
    struct sheet sheet;
    int64_t cpu_us;
};

struct renderer;
struct renderer *renderer_open(uv_loop_t *loop, const struct renderer_config *config);
const struct worker_health *renderer_health(const struct renderer *renderer);

/* Replaces the config's memory_bytes. Renders that are running keep what they were granted. */
void renderer_set_memory(struct renderer *renderer, int64_t memory_bytes);

/* Any number may run at once, and they get their memory in the order of arrival. So that one
 * sender's large pictures hold up nobody else, a sender with nothing running may instead borrow
 * from a reserve, which is a quarter of memory_bytes on top of it, and at least 128 MiB. Unless the
 * renderer is ready, it fails as FAILURE_ENVIRONMENT. */
void renderer_render(struct renderer *renderer, struct render *render);
void renderer_cancel(struct renderer *renderer,
                     struct render *render); /* As FAILURE_ENVIRONMENT. */

/* Cancels what runs. Once every `done` was called, it frees itself and leaves the loop. */
void renderer_close(struct renderer *renderer);
