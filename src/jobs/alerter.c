/* timer -> check the rules (reader) -> decide -> send one alert -> save (writer) -> timer
 *
 * What has been sent is kept in memory, and saved if that is possible. A full disk deserves an
 * alert, and must not make that alert repeat. */
#include "jobs/alerter.h"

#include <stdlib.h>

#include "app/maintenance/health.h"
#include "base/id.h"
#include "jobs/timed_task.h"
#include "store/maintenance/alerts.h"

#define CHECK_EVERY_MS (2 * SECOND_MS)
#define RETRY_MAX_MS (5 * MINUTE_MS)        /* an event may wait for hours, but not an alert */
#define STATES_MAX (2 * HEALTH_RESULTS_MAX) /* with room for those of removed webhooks */

struct alerter {
    struct timed_task timed;
    const struct runner *runner;
    bool is_sending;
    size_t failures; /* in a row */

    bool has_loaded;
    struct alert_state states[STATES_MAX];
    size_t state_count;

    struct health health;
    struct health_report report;
    int64_t now_ms;

    const struct health_result *result; /* the one being sent */
    struct condition condition;
    struct alert_state *state;
    enum alert_action action;
    struct delivery delivery;
};

static int64_t usual_wait_ms(const struct alerter *a) {
    return SMALLER(a->timed.library->settings->reconcile_every_ms, CHECK_EVERY_MS);
}

static bool save(struct db *db, void *owner, struct err *e) {
    return alerts_save(db, ((struct alerter *)owner)->state, e);
}

static void on_saved(void *owner) {
    timed_task_end(&((struct alerter *)owner)->timed, 0);
}

static void on_sent(struct delivery *delivery) {
    struct alerter *a = CONTAINER_OF(delivery, struct alerter, delivery);
    bool ok = delivery->outcome == DELIVERY_ACCEPTED;
    a->is_sending = false;
    LOG(ok ? LOG_INFO : LOG_WARN, ok ? "alert sent" : "an alert could not be sent",
        LOG_TEXT("alert", delivery->message.type), LOG_TEXT("error", ok ? NULL : delivery->detail));
    metrics_add(a->timed.library->metrics, "alerts_total",
                ok ? "outcome=\"sent\"" : "outcome=\"failed\"", 1);

    if (!ok) {
        const struct delays *delays = &a->timed.library->settings->delivery_retry_delays;
        int64_t delay_ms =
            delays->count ? delays->ms[SMALLER(a->failures, delays->count - 1)] : MINUTE_MS;
        delay_ms = LARGER(SMALLER(delay_ms, RETRY_MAX_MS), delivery->retry_after_ms);
        a->failures++;
        timed_task_end(&a->timed, LARGER(delay_ms, usual_wait_ms(a)));
        return;
    }
    a->failures = 0;
    alert_note_sent(a->state, &a->condition, a->action, a->now_ms);
    timed_task_write(&a->timed, save, on_saved);
}

static const char *body_of(struct alerter *a) {
    const struct health_result *result = a->result;
    if (a->action == ALERT_CLEAR)
        return arena_printf(&a->timed.arena, "All is well again: %s.", result->resolved);
    const char *body =
        arena_printf(&a->timed.arena, "%s%s", a->action == ALERT_REMIND ? "Still: " : "",
                     health_advice(&a->timed.arena, result));
    const char *runbook = result->rule->runbook;
    if (!runbook) return body;
    return arena_printf(&a->timed.arena, "%s%s See %s.", body, text_ends_with(body, ".") ? "" : ".",
                        runbook);
}

static void send_alert(struct alerter *a) {
    bool is_over = a->action == ALERT_CLEAR;
    a->delivery = (struct delivery){
        .adapter = ADAPTER_ALERT,
        .url = a->timed.library->settings->alert_url,
        .message = {.id = id_new(&a->timed.arena),
                    .type = a->state->name,
                    .title = arena_printf(&a->timed.arena, "Sleetgarden: %s",
                                          is_over ? a->result->resolved : a->result->title),
                    .body = body_of(a),
                    .is_good_news = is_over},
        .done = on_sent,
    };
    a->is_sending = true;
    publisher_send(a->timed.library->publisher, &a->delivery);
}

static bool is_listed(const struct health_report *report, const char *name) {
    for (size_t i = 0; i < report->count; i++) {
        if (text_equal(report->items[i].name, name)) return true;
    }
    return false;
}

/* If the array is full, the state of a rule that is no longer checked is reused: a removed
 * webhook's. */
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
    int64_t pace_ms = SMALLER(a->timed.library->settings->reconcile_every_ms, MINUTE_MS);
    enum alert_pace pace = result->rule->pace;
    return (struct condition){.name = result->name,
                              .holds = result->holds,
                              .timeout_ms = pace == ALERT_IF_LASTING ? pace_ms / 6 : 0,
                              .quiet_ms = pace == ALERT_HOURLY ? HOUR_MS : 10 * pace_ms,
                              .occurrences = result->occurrences};
}

/* One alert is sent at a time. Every rule is still decided, since that notes since when it has
 * held. */
static void on_checked(void *owner) {
    struct alerter *a = owner;
    a->action = ALERT_NONE;
    for (size_t i = 0; !timed_task_has_failed(&a->timed) && i < a->report.count; i++) {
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
    if (a->action == ALERT_NONE) timed_task_end(&a->timed, usual_wait_ms(a));
}

/* If the saved states are damaged it starts without them, since that damage is worth an alert. */
static bool check_rules(struct db *db, void *owner, struct err *e) {
    struct alerter *a = owner;
    struct library *library = a->timed.library;
    a->now_ms = db_steady_ms(db);
    a->has_loaded = a->has_loaded ||
                    alerts_load(db, a->states, HEALTH_RESULTS_MAX, &a->state_count, e) ||
                    store_is_damaged(library->store);
    if (!a->has_loaded) return false;
    struct health_sources sources = {&a->timed.arena, &a->health, library->settings, db,
                                     library->blobs};
    a->report = health_check(&sources, SHOWS_AS_ALERT);
    return true;
}

static void begin_check(void *owner) {
    struct alerter *a = owner;
    runner_fill_health(a->runner, &a->health);
    health_fill_library(&a->health, a->timed.library);
    timed_task_read(&a->timed, check_rules, on_checked);
}

static void cancel(void *owner) {
    struct alerter *a = owner;
    if (a->is_sending) publisher_cancel(a->timed.library->publisher, &a->delivery);
}

struct alerter *alerter_open(struct library *library, const struct runner *runner) {
    struct alerter *a = HEAP_NEW(struct alerter);
    a->runner = runner;
    a->timed = (struct timed_task){.library = library,
                                   .name = "alerter",
                                   .owner = a,
                                   .run = begin_check,
                                   .cancel = cancel,
                                   .on_closed = free};
    timed_task_open(&a->timed, usual_wait_ms(a));
    return a;
}

void alerter_close(struct alerter *a) {
    timed_task_close(&a->timed);
}
