/* The latest pass of the scanner over the stored files, and how far it has come. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

struct rescan {
    int64_t key; /* 0 if there has never been one */
    bool is_automatic;
    const char *last_sha256; /* "" at first */
    int64_t files;           /* so far, with those that follow */
    int64_t infected;
    int64_t failed;
    int64_t started_ms;
    int64_t ended_ms; /* 0 while it is under way */
};

static inline bool rescan_is_under_way(const struct rescan *rescan) {
    return rescan->key && !rescan->ended_ms;
}

MUST_USE bool rescans_find(struct db *db, struct rescan *rescan, struct err *e);

/* Replaces the last. */
MUST_USE bool rescans_begin(struct db *db, bool is_automatic, struct err *e);
MUST_USE bool rescans_save(struct db *db, const struct rescan *rescan, struct err *e);

/* Both know only versions that can be blocked, and leave v->key 0 if there is none. The first
 * gives one with the next higher hash; the second the next one with that very hash. */
MUST_USE bool rescans_next_file(struct db *db, const char *sha256, struct version *v,
                                struct err *e);
MUST_USE bool rescans_next_copy(struct db *db, const char *sha256, int64_t after_key,
                                struct version *v, struct err *e);
