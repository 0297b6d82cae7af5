/* The table of consumers. A consumer does one kind of job, such as scanning a file or calling a
 * webhook. Its jobs wait in a lane of their own, so that no kind of work holds up another.
 *
 * A stage is a consumer that works on the file of one version. docs/internals/extending.md shows
 * how to add one: a row here, and a file in jobs/stages/ that defines NAME_consumer. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"
#include "model/event.h"
#include "model/picture.h"

/* The runner fills the lanes in this order. The webhook's row stays last. */
/* clang-format off */
#define CONSUMER_ROWS(ROW) \
    ROW(SIGNAL, signal, .job_kind = JOB_SIGNAL, .gates_ready = true) \
    ROW(SCAN, scan, .event = "ScanRequested", .purpose = "the scan", .gates_ready = true, \
        .revision = 1, .worker = WORKER_SCANNER, .large_file_lane = "scan-large") \
    ROW(RENDER, render, .event = "RenderRequested", .purpose = "thumbnails", .gates_ready = true, \
        .revision = TRANSFORM_REVISION, .worker = WORKER_RENDERER) \
    ROW(METADATA, metadata, .event = "MetadataRequested", .purpose = "reading its metadata", \
        .revision = 2, .width = 1, .worker = WORKER_RENDERER) \
    ROW(LIKENESS, likeness, .event = "LikenessRequested", .purpose = "finding its look-alikes", \
        .revision = 1, .width = 1, .worker = WORKER_RENDERER) \
    ROW(TRANSCODE, transcode, .event = "TranscodeRequested", .purpose = "its playback copy", \
        .revision = 1, .width = 1, .worker = WORKER_RENDERER, .is_background = true) \
    ROW(TEXT, text, .event = "TextRequested", .purpose = "reading its text", \
        .revision = 1, .width = 1, .worker = WORKER_RENDERER, .is_background = true) \
    TEST_BUILD_ROWS(ROW) \
    ROW(NOTIFICATIONS, notifications, .job_kind = JOB_NOTIFICATION) \
    ROW(REDIS, redis, .job_kind = JOB_DELIVERY, .width = 1) \
    ROW(WEBHOOK, webhook, .job_kind = JOB_DELIVERY, .width = 1)

#ifdef WITH_FAILPOINTS
#define TEST_BUILD_ROWS(ROW) \
    ROW(EXAMPLE, example, .event = "ExampleRequested", .purpose = "the example stage", \
        .revision = 1, .width = 1)
#else
#define TEST_BUILD_ROWS(ROW)
#endif
/* clang-format on */

#define CONSUMER_ID(ID, ...) CONSUMER_##ID,
enum consumer_id { CONSUMER_ROWS(CONSUMER_ID) CONSUMER_COUNT };

/* The worker programs that run for as long as the server does. */
enum worker_id { WORKER_NONE, WORKER_SCANNER, WORKER_RENDERER, WORKER_COUNT };

struct consumer_row {
    const char *name; /* also of its lane */
    enum job_kind {
        JOB_STAGE,
        JOB_SIGNAL,       /* acts on an upload that has not been committed yet */
        JOB_NOTIFICATION, /* tells this library's users about an event */
        JOB_DELIVERY,     /* sends events to another program */
    } job_kind;

    int width; /* how many of its jobs run at once; 0 for the setting `workers` */
    const char
        *large_file_lane;  /* if set, files above LARGE_FILE_BYTES wait there, one at a time */
    enum worker_id worker; /* its lanes wait while that worker is down */

    /* A version is `ready` only after these jobs, and `?wait=` waits for them. Any other stage runs
     * afterwards, and its failure makes a dead letter but never fails the photo. */
    bool gates_ready;

    /* For a stage only. */
    const char *event;   /* the type that its requests show in dead letters and metrics */
    const char *purpose; /* ends the line "queued for ..." in a photo's history */
    int64_t revision;    /* from 1; raising it runs the stage again on the whole library */
    bool is_background;  /* a new upload's job waits too, behind those that someone has asked for */
};
extern const struct consumer_row consumers[CONSUMER_COUNT];

/* A set of consumers, for the questions about "any job of this version". */
typedef unsigned consumer_set;
#define CONSUMER_BIT(id) (1U << (id))
#define ALL_CONSUMERS (CONSUMER_BIT(CONSUMER_COUNT) - 1)
consumer_set consumers_that_gate_ready(void);

#define LARGE_FILE_BYTES (64 * MIB)

/* Each webhook has a lane of its own, named "webhook:ID". Its jobs have that name as their
 * consumer. */
#define WEBHOOK_PREFIX "webhook:"
#define WEBHOOKS_MAX 16

#define LANES_MAX (2 * CONSUMER_COUNT + WEBHOOKS_MAX)
#define LANE_NAME_CAPACITY 48

/* Takes the name of a consumer or of one of its lanes. Any other name gives CONSUMER_WEBHOOK. */
enum consumer_id consumer_of(const char *name);

static inline const struct consumer_row *consumer_named(const char *name) {
    return &consumers[consumer_of(name)];
}

/* The consumer inside this server that gets events of that type, or CONSUMER_COUNT if none does. */
enum consumer_id consumer_of_event(const char *type);
