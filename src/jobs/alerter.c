/* timer -> look (reader) -> decide -> send one alert -> save (writer) -> timer
 *
 * The states live in memory and are saved as well as can be, so that a full disk, which is worth an
 * alert, cannot make it repeat itself. */
#include "jobs/alerter.h"

#include <stdlib.h>

#include "app/maintenance/health.h"
#include "base/id.h"
#include "store/maintenance/alerts.h"

#define LOOK_EVERY_MS (2 * SECOND_MS)
#define STATES_MAX (2 * HEALTH_RESULTS_MAX) /* with room for those of removed webhooks */

struct alerter {
    struct library *library;
    const struct runner *runner; /* NULL once it is closing */
    uv_timer_t timer;
    bool is_busy;
    bool is_sending;
    size_t failures; /* in a row */

    bool has_loaded;
    struct alert_state states[STATES_MAX];
    size_t state_count;

    struct arena arena;
    struct health health;
    struct health_report report;
    int64_t now_ms;
    struct db_step step;

    const struct health_result *result; /* the one being sent */
    struct condition condition;
    struct alert_state *state;
    enum alert_action action;
    struct delivery delivery;
};

static void on_timer(uv_timer_t *timer);

static void on_timer_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void rest(struct alerter *a, int64_t wait_ms) {
    arena_release(&a->arena);
    a->is_busy = false;
    if (a->runner) uv_timer_start(&a->timer, on_timer, (uint64_t)wait_ms, 0);
    if (!a->runner) uv_close((uv_handle_t *)&a->timer, on_timer_closed);
}

static int64_t usual_wait_ms(const struct alerter *a) {
    return SMALLER(a->library->settings->reconcile_every_ms, LOOK_EVERY_MS);
}

static bool save(struct db_step *step, struct db *db, struct err *e) {
    return alerts_save(db, CONTAINER_OF(step, struct alerter, step)->state, e);
}

static void on_saved(struct db_step *step) {
    rest(CONTAINER_OF(step, struct alerter, step), 0);
}

static void on_sent(struct delivery *delivery) {
    struct alerter *a = CONTAINER_OF(delivery, struct alerter, delivery);
    bool ok = delivery->outcome == DELIVERY_ACCEPTED;
    a->is_sending = false;
    LOG(ok ? LOG_INFO : LOG_WARN, ok ? "alert sent" : "an alert could not be sent",
        LOG_TEXT("alert", delivery->message.type), LOG_TEXT("error", ok ? NULL : delivery->detail));
    metrics_add(a->library->metrics, "alerts_total", ok ? "outcome=\"sent\"" : "outcome=\"failed\"",
                1);

    if (!ok) {
        const struct delays *delays = &a->library->settings->delivery_retry_delays;
        int64_t delay_ms =
            delays->count ? delays->ms[SMALLER(a->failures, delays->count - 1)] : MINUTE_MS;
        a->failures++;
        rest(a, LARGER(delay_ms, usual_wait_ms(a)));
        return;
    }
    a->failures = 0;
    alert_note_sent(a->state, &a->condition, a->action, a->now_ms);
    a->step = (struct db_step){.run = save, .done = on_saved, .arena = &a->arena};
    store_write(a->library->store, &a->step);
}

static const char *body_of(struct alerter *a) {
    const struct health_result *result = a->result;
    if (a->action == ALERT_CLEAR)
        return arena_printf(&a->arena, "All is well again: %s.", result->resolved);
    const char *body = arena_printf(&a->arena, "%s%s", a->action == ALERT_REMIND ? "Still: " : "",
                                    health_advice(&a->arena, result));
    const char *runbook = result->rule->runbook;
    if (!runbook) return body;
    return arena_printf(&a->arena, "%s%s See %s.", body, text_ends_with(body, ".") ? "" : ".",
                        runbook);
}

static void send_alert(struct alerter *a) {
    bool is_over = a->action == ALERT_CLEAR;
    a->delivery = (struct delivery){
        .adapter = ADAPTER_ALERT,
        .url = a->library->settings->alert_url,
        .message = {.id = id_new(&a->arena),
                    .type = a->state->name,
                    .title = arena_printf(&a->arena, "Sleetgarden: %s",
                                          is_over ? a->result->resolved : a->result->title),
                    .body = body_of(a),
                    .is_good_news = is_over},
        .done = on_sent,
    };
    a->is_sending = true;
    publisher_send(a->library->publisher, &a->delivery);
}

static bool is_listed(const struct health_report *report, const char *name) {
    for (size_t i = 0; i < report->count; i++) {
        if (text_equal(report->items[i].name, name)) return true;
    }
    return false;
}

/* When there is no room, the newest that is no longer listed, a removed webhook's, gives way. */
static struct alert_state *state_of(struct alerter *a, const char *name) {
    for (struct alert_state *state = a->states; state < a->states + a->state_count; state++) {
        if (text_equal(state->name, name)) return state;
    }
    struct alert_state *state = &a->states[SMALLER(a->state_count, STATES_MAX - 1)];
    while (a->state_count == STATES_MAX && is_listed(&a->report, state->name)) state--;
    if (a->state_count < STATES_MAX) a->state_count++;
    *state = (struct alert_state){0};
    TEXT_COPY(state->name, name);
    return state;
}

/* The quiet time keeps something that comes and goes from sending an alert at each swing. */
static struct condition condition_of(const struct alerter *a, const struct health_result *result) {
    int64_t pace_ms = SMALLER(a->library->settings->reconcile_every_ms, MINUTE_MS);
    enum alert_pace pace = result->rule->pace;
    return (struct condition){.name = result->name,
                              .holds = result->holds,
                              .timeout_ms = pace == ALERT_IF_LASTING ? pace_ms / 6 : 0,
                              .quiet_ms = pace == ALERT_HOURLY ? HOUR_MS : 10 * pace_ms,
                              .occurrences = result->occurrences};
}

/* Every rule is decided each time, so that each one's patience keeps running. */
static void on_looked(struct db_step *step) {
    struct alerter *a = CONTAINER_OF(step, struct alerter, step);
    a->action = ALERT_NONE;
    for (size_t i = 0; a->runner && step->err.code == ERR_NONE && i < a->report.count; i++) {
        const struct health_result *result = &a->report.items[i];
        if (result->is_unsettled) continue;
        struct condition condition = condition_of(a, result);
        struct alert_state *state = state_of(a, result->name);
        enum alert_action action = alert_decide(state, &condition, a->now_ms);
        if (action == ALERT_NONE || a->action != ALERT_NONE) continue;
        a->result = result;
        a->condition = condition;
        a->state = state;
        a->action = action;
    }
    if (a->action != ALERT_NONE) send_alert(a);
    if (a->action == ALERT_NONE) rest(a, usual_wait_ms(a));
}

/* If the saved states are damaged it starts without them, since that damage is worth an alert. */
static bool look(struct db_step *step, struct db *db, struct err *e) {
    struct alerter *a = CONTAINER_OF(step, struct alerter, step);
    struct library *library = a->library;
    a->now_ms = db_steady_ms(db);
    a->has_loaded = a->has_loaded ||
                    alerts_load(db, a->states, HEALTH_RESULTS_MAX, &a->state_count, e) ||
                    store_is_damaged(library->store);
    if (!a->has_loaded) return false;
    struct health_sources sources = {&a->arena, &a->health, library->settings, db, library->blobs};
    a->report = health_check(&sources, SHOWS_AS_ALERT);
    return true;
}

static void on_timer(uv_timer_t *timer) {
    struct alerter *a = timer->data;
    a->is_busy = true;
    runner_fill_health(a->runner, &a->health);
    health_fill_library(&a->health, a->library);
    a->step = (struct db_step){.run = look, .done = on_looked, .arena = &a->arena};
    store_read(a->library->store, &a->step);
}

struct alerter *alerter_open(struct library *library, const struct runner *runner) {
    struct alerter *a = HEAP_NEW(struct alerter);
    a->library = library;
    a->runner = runner;
    uv_timer_init(library->loop, &a->timer);
    a->timer.data = a;
    rest(a, usual_wait_ms(a));
    return a;
}

void alerter_close(struct alerter *a) {
    a->runner = NULL;
    if (a->is_sending) publisher_cancel(a->library->publisher, &a->delivery);
    if (!a->is_busy) rest(a, 0);
}
