/* What the library remembers of its bucket: the header, its own snapshots, and the last problem. */
#pragma once

#include "store/db/db.h"

struct replica_state {
    const char *library_id;
    const char *header;  /* a copy of the bucket's; NULL before the first contact */
    int64_t since_ms;    /* when that header was first seen */
    const char *problem; /* why replication does not get on, or NULL */
    int64_t foreign_snapshots;
    const char *snapshot; /* the newest finished one, or NULL */
    int64_t snapshot_ms;
};

MUST_USE bool replica_state_read(struct db *db, struct replica_state *state, struct err *e);
MUST_USE bool replica_state_set_header(struct db *db, const char *header, struct err *e);
MUST_USE bool replica_state_set_problem(struct db *db, const char *problem, struct err *e);
MUST_USE bool replica_state_set_foreign_snapshots(struct db *db, int64_t count, struct err *e);

struct own_snapshot {
    const char *name;
    int64_t taken_ms;
    bool is_finished;
};

struct own_snapshots {
    struct own_snapshot *items; /* in the order in which they were taken */
    size_t count;
};

MUST_USE bool replica_snapshots_list(struct db *db, struct own_snapshots *list, struct err *e);
MUST_USE bool replica_snapshots_insert(struct db *db, const char *name, struct err *e);
MUST_USE bool replica_snapshots_set_finished(struct db *db, const char *name, bool is_finished,
                                             struct err *e);
MUST_USE bool replica_snapshots_delete(struct db *db, const char *name, struct err *e);
