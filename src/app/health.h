/* What an admin should be told about the workers and the disk. */
#pragma once

#include "model/lane.h"
#include "model/settings.h"
#include "workers/scanner.h"

/* A copy, made on the loop, that any thread may read. */
struct health {
    bool has_runner; /* false when a command has started the server for itself alone */
    struct scanner_health scanner;
    struct worker_health renderer;
    struct lane_health {
        char name[LANE_NAME_CAPACITY];
        char problem[200]; /* why its breaker is open, or "" */
        bool was_tried;    /* since the start */
    } lanes[LANES_MAX];
    size_t lane_count;
};

struct warning {
    const char *code;
    const char *message;
    bool stops_work;
    const char *summary; /* if it does: without the cause, which may name a path */
};

struct warnings {
    size_t count;
    struct warning items[7 + LANES_MAX];
};

/* Without a runner, it looks into the signature folders. */
struct warnings health_warnings(struct arena *a, const struct health *health,
                                const struct settings *settings);

/* By their names alone; only the scanner can tell whether they load. */
bool official_signatures_are_installed(const struct settings *settings);

/* The two thresholds, which `doctor` shares with the server. */
bool signatures_are_stale(int64_t built_ms);
bool disk_is_low(int64_t free_bytes, const struct settings *settings);

const char *health_lane_problem(const struct health *health, const char *lane); /* Or NULL. */

/* Each gives a complaint, or NULL. */
const char *health_stale_signatures(struct arena *a, const struct health *health);
const char *health_refused_update(struct arena *a, const struct health *health);
