/* Decides which sleetgarden-scan processes there are: one that holds the signatures now on disk;
 * none while it is idle; and two during a reload, if memory allows. Private to the scanner. Every
 * call is made on the loop, none blocks, and no callback runs from inside a call. */
#pragma once

#include "sandbox/scan_wire.h"
#include "workers/scanner.h"
#include "workers/signature_files.h"
#include "workers/supervisor.h"

/* One process and the signatures that it was started for. */
struct engine {
    struct supervisor *supervisor;
    struct scan_greeting greeting;

    /* Private. */
    struct engines *engines;
    struct worker_health health;
    uint64_t fingerprint;
    int64_t memory_bytes;
    size_t users;
    bool is_retired;
    bool is_closing;
    LIST_ENTRY(engine) link;
};

struct engine_events {
    void (*on_review)(void *context); /* a scan that got ENGINE_AWAITED should ask again */
    void (*on_closed)(void *context);
    void *context;
};

/* `config` and `health` must outlive it. */
struct engines *engines_open(uv_loop_t *loop, const struct scanner_config *config,
                             struct scanner_health *health, const struct engine_events *events);

/* Delays the exit of an idle engine, or starts one if it has exited. */
void engines_wake(struct engines *engines);

/* Tells it what a scan has just found in the signature folders. */
void engines_note(struct engines *engines, const struct signature_files *files);

enum engine_answer { ENGINE_GRANTED, ENGINE_AWAITED, ENGINE_REFUSED };

/* Gives the engine that has the signatures now on disk. If those are broken, it gives the engine
 * from before, unless `needs_newest` is set. The engine keeps running until engine_release. */
enum engine_answer engines_take(struct engines *engines, bool needs_newest, struct engine **engine);
void engine_release(struct engine *engine);

/* Each engine ends with its last release. Then it calls on_closed and frees itself. */
void engines_close(struct engines *engines);
