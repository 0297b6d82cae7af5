#include "store/replica/replica_state.h"

#include "store/db/meta.h"
#include "store/db/query.h"

#define META(name) "(SELECT value FROM meta WHERE name = '" name "')"

bool replica_state_read(struct db *db, struct replica_state *state, struct err *e) {
    *state = (struct replica_state){0};
    /* clang-format off */
    struct query q = QUERY(db,
        "SELECT " META("library_id") ", " META("replica_header") ", " META("replica_since_ms") ","
        " " META("replica_problem") ", " META("replica_foreign_snapshots"));
    /* clang-format on */
    if (query_next(&q)) {
        state->library_id = col_text(&q);
        state->header = col_text(&q);
        state->since_ms = col_int(&q);
        state->problem = col_text(&q);
        state->foreign_snapshots = col_int(&q);
    }
    if (!query_close(&q, e)) return false;

    q = QUERY(db,
              "SELECT name, taken_ms FROM replica_snapshots WHERE is_finished ORDER BY key DESC");
    if (query_next(&q)) {
        state->snapshot = col_text(&q);
        state->snapshot_ms = col_int(&q);
    }
    return query_close(&q, e);
}

bool replica_state_set_header(struct db *db, const char *header, struct err *e) {
    return RUN(db, e, "REPLACE INTO meta VALUES ('replica_header', ?)", TEXT(header)) &&
           meta_set(db, "replica_since_ms", db_now_ms(db), e);
}

bool replica_state_set_problem(struct db *db, const char *problem, struct err *e) {
    return problem ? RUN(db, e, "REPLACE INTO meta VALUES ('replica_problem', ?)", TEXT(problem))
                   : RUN(db, e, "DELETE FROM meta WHERE name = 'replica_problem'");
}

bool replica_state_set_foreign_snapshots(struct db *db, int64_t count, struct err *e) {
    return meta_set(db, "replica_foreign_snapshots", count, e);
}

bool replica_snapshots_list(struct db *db, struct own_snapshots *list, struct err *e) {
    int64_t most = 0;
    if (!query_int(QUERY(db, "SELECT count(*) FROM replica_snapshots"), &most, e)) return false;
    *list = (struct own_snapshots){ARENA_ARRAY(db_arena(db), struct own_snapshot, most), 0};
    struct query q =
        QUERY(db, "SELECT name, taken_ms, is_finished FROM replica_snapshots ORDER BY key");
    while (list->count < (size_t)most && query_next(&q)) {
        struct own_snapshot *snapshot = &list->items[list->count++];
        snapshot->name = col_text(&q);
        snapshot->taken_ms = col_int(&q);
        snapshot->is_finished = col_int(&q);
    }
    return query_close(&q, e);
}

bool replica_snapshots_insert(struct db *db, const char *name, struct err *e) {
    return RUN(db, e, "INSERT INTO replica_snapshots (name, taken_ms) VALUES (?, ?)", TEXT(name),
               NOW(db));
}

bool replica_snapshots_set_finished(struct db *db, const char *name, bool is_finished,
                                    struct err *e) {
    return RUN(db, e, "UPDATE replica_snapshots SET is_finished = ? WHERE name = ?",
               INT(is_finished), TEXT(name));
}

bool replica_snapshots_delete(struct db *db, const char *name, struct err *e) {
    return RUN(db, e, "DELETE FROM replica_snapshots WHERE name = ?", TEXT(name));
}
