#include "store/maintenance/lineage.h"

#include "base/id.h"
#include "base/text.h"
#include "store/db/meta.h"
#include "store/db/query.h"

#define BRANCH "branched_from:"
#define HISTORY_ID "coalesce((SELECT value FROM meta WHERE name = 'history_id'), '')"
#define POSITION "(SELECT coalesce(max(key), 0) FROM audit)"
#define OF_BRANCHES " FROM meta WHERE name GLOB '" BRANCH "*'"

bool lineage_read(struct db *db, struct lineage *lineage, struct err *e) {
    int64_t branches = 0;
    *lineage = (struct lineage){0};
    if (!meta_get_text(db, "library_id", &lineage->library_id, e) ||
        !query_int(QUERY(db, "SELECT count(*)" OF_BRANCHES), &branches, e)) {
        return false;
    }
    lineage->points = ARENA_ARRAY(db_arena(db), struct history_point, branches + 1);
    struct query q = QUERY(db, "SELECT " HISTORY_ID ", " POSITION " UNION ALL"
                               " SELECT substr(name, length('" BRANCH "') + 1), value" OF_BRANCHES);
    while (lineage->count <= (size_t)branches && query_next(&q)) {
        struct history_point *point = &lineage->points[lineage->count++];
        point->history_id = col_text(&q);
        point->position = col_int(&q);
    }
    return query_close_one(&q, "the database has no history", e);
}

bool lineage_descends_from(const struct lineage *later, const struct lineage *earlier) {
    if (!text_equal(later->library_id, earlier->library_id)) return false;
    for (size_t i = 0; i < later->count; i++) {
        if (text_equal(later->points[i].history_id, earlier->points[0].history_id)) {
            return earlier->points[0].position <= later->points[i].position;
        }
    }
    return false;
}

bool lineage_branch(struct db *db, struct err *e) {
    return RUN(db, e,
               "INSERT OR REPLACE INTO meta SELECT '" BRANCH "' || " HISTORY_ID ", " POSITION) &&
           RUN(db, e, "INSERT OR REPLACE INTO meta VALUES ('history_id', ?)",
               TEXT(id_new(db_arena(db))));
}
