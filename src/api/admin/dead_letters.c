/* The admin routes that list, replay and discard dead letters. */
#include "app/pipeline/dead_letters.h"

#include <string.h>

#include "api/admin/pause.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/maintenance/names.h"
#include "store/queue/dead_letters.h"

#define BATCH_MAX 100 /* so that one request does not hold up the writer */

static bool parse_class(struct request *r, const char *name, enum failure_class *class,
                        struct err *e) {
    int position = FAILURE_NONE;
    bool ok =
        !name || choose(r, "class", name, failure_class_names, FAILURE_CLASS_COUNT, &position, e);
    *class = (enum failure_class)position;
    return ok;
}

bool handle_dlq_list(struct request *r, struct err *e) {
    struct page page;
    enum failure_class class;
    return query_paging(r, &page, e) && parse_class(r, query_text(r, "class"), &class, e) &&
           dead_letters_list(r->db, class, &page, e) && reply_page(r, &page);
}

bool handle_dlq_show(struct request *r, struct err *e) {
    json_t *letter = NULL;
    return dead_letters_to_json(r->db, r->params[0], &letter, e) && reply_data(r, 200, letter);
}

struct selection {
    const char *ids[BATCH_MAX];
    size_t count;
    int64_t matching; /* of which `count` were taken */
};

static bool select_named(struct request *r, json_t *ids, size_t limit, struct selection *s,
                         struct err *e) {
    s->matching = (int64_t)json_array_size(ids);
    if (s->matching == 0 || s->matching > BATCH_MAX) {
        return fail(e, ERR_INVALID, "\"ids\" must be an array of 1 to %d ids.", BATCH_MAX);
    }
    for (; s->count < SMALLER(limit, json_array_size(ids)); s->count++) {
        const char *id = s->ids[s->count] = json_string_value(json_array_get(ids, s->count));
        int64_t inbox_key = 0;
        if (!dead_letters_find_open(r->db, id, &inbox_key, e)) return false;
    }
    return true;
}

static bool select_oldest(struct request *r, enum failure_class class, size_t limit,
                          struct selection *s, struct err *e) {
    int64_t counts[FAILURE_CLASS_COUNT] = {0};
    struct page page = {.limit = (int64_t)limit};
    if (!dead_letters_count(r->db, counts, e) || !dead_letters_list(r->db, class, &page, e))
        return false;
    for (enum failure_class each = 0; each < FAILURE_CLASS_COUNT; each++) {
        if (class == FAILURE_NONE || class == each) s->matching += counts[each];
    }
    for (; s->count < json_array_size(page.items); s->count++) {
        json_t *id = json_object_get(json_array_get(page.items, s->count), "id");
        s->ids[s->count] = arena_text(r->arena, json_string_value(id));
    }
    json_decref(page.items);
    return true;
}

static bool select_letters(struct request *r, struct selection *s, struct err *e) {
    json_t *ids = json_object_get(r->body, "ids");
    bool takes_all = false;
    const char *class_name = NULL;
    enum failure_class class;
    int64_t limit = BATCH_MAX;
    if (!body_switch(r, "all", &takes_all, e) || !body_text(r, "class", &class_name, e) ||
        !parse_class(r, class_name, &class, e) || !body_count(r, "limit", &limit, e)) {
        return false;
    }
    if ((ids != NULL) == (takes_all || class_name)) {
        return fail(e, ERR_INVALID,
                    "Choose the dead letters by \"ids\", by \"class\", or with \"all\": true.");
    }
    size_t most = (size_t)SMALLER(limit, BATCH_MAX);
    return ids ? select_named(r, ids, most, s, e) : select_oldest(r, class, most, s, e);
}

typedef bool letter_action(struct db *, const char *id, const char *reason, struct err *);

static bool act(struct request *r, letter_action *action, const char *reason, struct err *e) {
    struct selection s = {0};
    bool is_dry_run = false;
    bool ok = body_switch(r, "dryRun", &is_dry_run, e) && select_letters(r, &s, e);
    for (size_t i = 0; ok && !is_dry_run && i < s.count; i++)
        ok = action(r->db, s.ids[i], reason, e);
    if (!ok) return false;

    json_t *ids = json_array();
    for (size_t i = 0; i < s.count; i++) json_array_append_new(ids, json_string(s.ids[i]));
    return reply_data(r, 200,
                      json_pack("{sI sI sb so}", "count", (json_int_t)s.count, "remaining",
                                (json_int_t)(s.matching - (int64_t)s.count), "dryRun", is_dry_run,
                                "ids", ids));
}

bool handle_dlq_replay(struct request *r, struct err *e) {
    const char *reason = NULL;
    return body_reason(r, &reason, e) && act(r, dead_letter_replay, reason, e);
}

bool handle_dlq_discard(struct request *r, struct err *e) {
    const char *reason = NULL;
    return body_needs_reason(r, &reason, e) && act(r, dead_letter_discard, reason, e);
}

/* A letter that has not been replayed is left out, as is one whose photo has been purged since. */
static bool add_replay(struct request *r, const struct lane_list *lanes, const char *id,
                       json_t *items, struct err *e) {
    static const char *const states[] = {[REPLAY_RUNNING] = "running",
                                         [REPLAY_SUCCEEDED] = "succeeded",
                                         [REPLAY_RETRYING] = "retrying",
                                         [REPLAY_FAILED] = "failed"};
    struct replay replay;
    if (!dead_letter_follow_replay(r->db, id, &replay, e)) return allow_missing(false, e);

    const struct listed_lane *lane = lane_list_find(lanes, replay.lane);
    const char *parked = replay.state == REPLAY_RUNNING && lane ? lane_why_parked(r, lane) : NULL;
    if (replay.state == REPLAY_RUNNING) replay.error = health_lane_problem(r->health, replay.lane);
    r->is_waiting = replay.state == REPLAY_RUNNING && !parked && request_may_wait(r);
    json_t *item =
        json_pack("{ss ss ss?}", "id", id, "state", parked ? "parked" : states[replay.state],
                  "error", parked ? parked : replay.error);
    json_array_append_new(items, item);
    return names_add(r->db, item, id, e);
}

bool handle_dlq_follow_replays(struct request *r, struct err *e) {
    char *rest = arena_text(r->arena, query_text(r, "ids"));
    struct lane_list lanes;
    if (!query_wait(r, e) || !lanes_list(r->db, &lanes, e)) return false;

    json_t *items = json_array();
    bool ok = true;
    r->is_waiting = false;
    for (int count = 0; ok && rest && !r->is_waiting; count++) {
        ok = count < BATCH_MAX ? add_replay(r, &lanes, strsep(&rest, ","), items, e)
                               : fail(e, ERR_INVALID, "?ids= takes up to %d ids.", BATCH_MAX);
    }
    if (ok && !r->is_waiting) return reply_list(r, items, NULL);
    json_decref(items);
    return ok;
}
