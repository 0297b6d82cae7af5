#include "store/maintenance/alerts.h"

#include "base/text.h"
#include "store/db/query.h"

bool alerts_load(struct db *db, struct alert_state *states, size_t most, size_t *count,
                 struct err *e) {
    struct query q = QUERY(db, "SELECT name, is_raised, sent_steady, mark FROM alerts"
                               " ORDER BY is_raised DESC, sent_steady DESC");
    for (*count = 0; *count < most && query_next(&q); ++*count) {
        struct alert_state *state = &states[*count];
        *state = (struct alert_state){0};
        TEXT_COPY(state->name, col_text(&q));
        state->is_raised = col_int(&q);
        state->sent_ms = col_int(&q);
        state->mark = col_int(&q);
    }
    return query_close(&q, e);
}

bool alerts_save(struct db *db, const struct alert_state *state, struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?)", TEXT(state->name),
               INT(state->is_raised), INT(state->sent_ms), INT(state->mark));
}
