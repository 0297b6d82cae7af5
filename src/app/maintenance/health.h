/* What is wrong with the library, by the table of rules in health_rules.c. `status`, the admin
 * page, /readyz, the metrics, the alerts and `doctor` each ask for the rules that they show. */
#pragma once

#include "app/library.h"
#include "model/alert.h"
#include "model/consumer.h"
#include "model/settings/settings.h"
#include "workers/scanner.h"

/* The state of the workers and lanes. It is copied on the loop, so that any thread may read it. */
struct health {
    bool has_runner; /* false when a command has started the server for itself alone */
    enum mass_loss mass_loss;
    bool is_database_damaged;
    struct scanner_health scanner;
    struct worker_health renderer;
    struct lane_health {
        char name[LANE_NAME_CAPACITY];
        char problem[200]; /* why it is backing off, or "" */
        bool was_tried;    /* whether any job has ended since the start */
    } lanes[LANES_MAX];
    size_t lane_count;
};

/* Fills in the library's part; runner_fill_health fills in the rest. */
void health_fill_library(struct health *health, const struct library *library);

const struct worker_health *health_of_worker(const struct health *health, enum worker_id worker);

/* Where a rule shows. */
enum health_outlet {
    SHOWS_AS_WARNING = 1, /* in `status`, on the admin page, and at the start */
    SHOWS_AS_FAULT = 2, /* in `doctor` and the metrics, and marked as a fault among the warnings */
    SHOWS_IN_READYZ = 4,
    SHOWS_AS_ALERT = 8,
};

struct health_sources {
    struct arena *arena;
    const struct health *health;
    const struct settings *settings;
    struct db *db; /* without it and `blobs`, the rules that need them are left out */
    struct blobs *blobs;
};

struct health_result {
    const struct health_rule *rule;
    const char *name; /* the rule's, or "RULE:LANE" */
    bool holds;
    bool is_unsettled;   /* it may well end by itself, so it neither raises nor clears an alert */
    int64_t occurrences; /* see struct condition */
    const char *message; /* if it holds: what is wrong. It may name a path */
    const char *title;   /* these two start as the rule's */
    const char *resolved;
};

enum alert_pace {
    ALERT_IF_LASTING, /* after a short while, so that a worker's restart wakes nobody */
    ALERT_AT_ONCE,
    ALERT_HOURLY, /* at once, and again when it has happened more often */
};

struct health_rule {
    const char *name; /* a warning's code, an alert's name, and a metric's label */
    unsigned outlets;

    /* A rule has one of the two. It returns false if it cannot tell now, and is then left out. */
    bool (*check)(const struct health_sources *, struct health_result *);
    bool (*check_lane)(const struct health_sources *, const struct lane_health *,
                       struct health_result *);
    bool needs_database;

    const char *summary;   /* for strangers at /readyz, in place of the message */
    enum err_code refusal; /* of /readyz; ERR_BUSY if it is not set */

    const char *doctor_check; /* for a fault: the line of `doctor` that has it, and the fix */
    const char *fix;

    const char *title; /* for an alert, and for the banner on an admin's own page */
    const char *resolved;
    const char *runbook;
    enum alert_pace pace;
};

#define HEALTH_RULES_MAX 24
#define HEALTH_RESULTS_MAX (HEALTH_RULES_MAX + 2 * LANES_MAX)
extern const struct health_rule health_rules[HEALTH_RULES_MAX + 1]; /* ends with a NULL name */

struct health_report {
    struct health_result *items;
    size_t count;
};

/* The rules with any of those outlets, whether they hold or not, the gravest first. A rule whose
 * query fails is left out, so that a damaged database can still be reported. Blocks on the disk. */
struct health_report health_check(const struct health_sources *sources, unsigned outlets);

/* The message, and for a fault its fix too. */
const char *health_advice(struct arena *a, const struct health_result *result);

const char *health_explain_mass_loss(enum mass_loss kind);

struct warnings {
    size_t count;
    struct warning {
        const char *code;
        const char *message;
        const char *title;
    } items[HEALTH_RESULTS_MAX];
};

/* The warnings that need no database. Without a runner, it looks into the signature folders. */
struct warnings health_warnings(struct arena *a, const struct health *health,
                                const struct settings *settings);

/* By their names alone; only the scanner can tell whether they load. */
bool official_signatures_are_installed(const struct settings *settings);

/* The two thresholds, which `doctor` shares with the server. */
bool signatures_are_stale(int64_t built_ms);
bool disk_is_low(int64_t free_bytes, const struct settings *settings);

const char *health_lane_problem(const struct health *health, const char *lane); /* Or NULL. */
