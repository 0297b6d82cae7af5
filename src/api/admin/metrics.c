/* /metrics, in the Prometheus text format. No label names an owner or a photo. */
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/pipeline/stats.h"
#include "app/replica/replica_status.h"
#include "base/clock.h"

struct scrape {
    struct request *request;
    struct stats stats;
    int64_t backup_ms;
    struct replica_status replica;
    struct buffer out;
    const char *name;
};

static void sample(struct scrape *s, const char *label, const char *value, double number) {
    const char *labels = label ? arena_printf(s->request->arena, "%s=\"%s\"", label, value) : "";
    metrics_write_sample(&s->out, s->name, labels, number);
}

static double age_s(const struct scrape *s, int64_t since_ms) {
    int64_t age_ms = since_ms ? db_now_ms(s->request->db) - since_ms : 0;
    return (double)LARGER(age_ms, 0) / SECOND_MS;
}

static void photos(struct scrape *s) {
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        sample(s, "status", status_names[status], (double)s->stats.versions[status]);
    }
}

static void status_ages(struct scrape *s) {
    for (enum status status = STATUS_UPLOADING; status <= STATUS_SCANNED; status++) {
        sample(s, "status", status_names[status], age_s(s, s->stats.oldest.in_status_ms[status]));
    }
}

static void for_each_lane(struct scrape *s, double (*measure)(const struct scrape *, size_t lane)) {
    const struct lane_list *lanes = &s->stats.lanes;
    for (size_t i = 0; i < lanes->count; i++)
        sample(s, "lane", lanes->items[i].name, measure(s, i));
}

static double lane_depth(const struct scrape *s, size_t lane) {
    return (double)(s->stats.depths[lane].ready + s->stats.depths[lane].delayed);
}

static double lane_running(const struct scrape *s, size_t lane) {
    return (double)s->stats.depths[lane].running;
}

static double lane_age(const struct scrape *s, size_t lane) {
    return age_s(s, s->stats.depths[lane].oldest_ms);
}

static double lane_paused(const struct scrape *s, size_t lane) {
    return s->stats.lanes.items[lane].is_paused;
}

static double lane_stopped(const struct scrape *s, size_t lane) {
    return health_lane_problem(s->request->health, s->stats.lanes.items[lane].name) != NULL;
}

static void dead_letters(struct scrape *s) {
    for (enum failure_class each = 0; each < FAILURE_CLASS_COUNT; each++) {
        const char *name = failure_class_names[each];
        if (name) sample(s, "class", name, (double)s->stats.dead_letters[each]);
    }
}

static bool is_for_deliveries(const struct scrape *s, size_t lane) {
    return consumer_named(s->stats.lanes.items[lane].name)->job_kind == JOB_DELIVERY;
}

static double outbox_backlog(const struct scrape *s) {
    double backlog = (double)s->stats.oldest.unpublished_events;
    for (size_t i = 0; i < s->stats.lanes.count; i++) {
        if (is_for_deliveries(s, i)) backlog += lane_depth(s, i) + lane_running(s, i);
    }
    return backlog;
}

static double outbox_age(const struct scrape *s) {
    double age = age_s(s, s->stats.oldest.unpublished_ms);
    for (size_t i = 0; i < s->stats.lanes.count; i++) {
        if (is_for_deliveries(s, i)) age = LARGER(age, lane_age(s, i));
    }
    return age;
}

static double dead_letter_age(const struct scrape *s) {
    return age_s(s, s->stats.oldest.dead_letter_ms);
}

static double missing_payloads(const struct scrape *s) {
    return (double)s->stats.oldest.missing_payloads;
}

static double uploads_paused(const struct scrape *s) {
    return s->stats.are_uploads_paused;
}

static double reconciler_lag(const struct scrape *s) {
    return (double)(clock_monotonic_ms() - s->request->library->reconciled_ms) / SECOND_MS;
}

static double disk_free(const struct scrape *s) {
    return (double)blobs_free_bytes(s->request->library->blobs);
}

static double disk_floor(const struct scrape *s) {
    return (double)s->request->settings->min_free_bytes;
}

static double official_signatures(const struct scrape *s) {
    return s->request->health->scanner.has_official_signatures;
}

static double signature_age(const struct scrape *s) {
    return age_s(s, s->request->health->scanner.signatures_built_ms);
}

static void workers_up(struct scrape *s) {
    for (const struct consumer_row *c = consumers; c < consumers + CONSUMER_COUNT; c++) {
        if (!c->worker || !c->gates_ready) continue; /* a later stage shares their workers */
        sample(s, "worker", c->name,
               health_of_worker(s->request->health, c->worker)->state == WORKER_READY);
    }
}

static double last_good_backup(const struct scrape *s) {
    return (double)s->backup_ms / SECOND_MS;
}

static double replica_waiting(const struct scrape *s) {
    return (double)s->replica.waiting;
}

static double replica_waiting_bytes(const struct scrape *s) {
    return (double)s->replica.waiting_bytes;
}

static double replica_lag(const struct scrape *s) {
    return (double)s->replica.lag_ms / SECOND_MS;
}

static double replica_last_snapshot(const struct scrape *s) {
    return (double)s->replica.state.snapshot_ms / SECOND_MS;
}

static void faults(struct scrape *s) {
    struct request *r = s->request;
    struct health health = *r->health;
    health_fill_library(&health, r->library);
    struct health_sources sources = {r->arena, &health, r->settings, r->db, r->library->blobs};
    struct health_report report = health_check(&sources, SHOWS_AS_FAULT);
    for (size_t i = 0; i < report.count; i++)
        sample(s, "name", report.items[i].name, report.items[i].holds);
}

/* A family with none of the three functions is counted where it happens: in the database
 * (counters.h), or in memory since the start. */
static const struct family {
    const char *name;
    const char *type;
    const char *help;
    void (*samples)(struct scrape *);
    double (*of_lane)(const struct scrape *, size_t lane);
    double (*single)(const struct scrape *);
} families[] = {
    /* clang-format off */
    {"events_received_total", "counter", .help = "Events given to a consumer."},
    {"events_duplicate_total", "counter", .help = "Events that had been seen before, and had no effect."},
    {"events_retried_total", "counter", .help = "Failed attempts that were given a retry."},
    {"events_dead_lettered_total", "counter", .help = "Jobs that gave up."},
    {"jobs_total", "counter", .help = "Jobs that ended, each once however many attempts it took."},
    {"attempts_total", "counter", .help = "Attempts at jobs that ended."},
    {"processing_seconds", "histogram", .help = "The time that an attempt took."},
    {"superseded_completions_total", "counter", .help = "Attempts whose result was no longer wanted."},
    {"write_conflicts_total", "counter", .help = "Results that had lost their lease, and requests that got 409."},
    {"uploads_duplicate_total", "counter", .help = "Uploads of bytes that their owner had already."},
    {"queue_depth", "gauge", "Jobs that wait, for a slot or for a retry.", .of_lane = lane_depth},
    {"queue_running", "gauge", "Jobs that run.", .of_lane = lane_running},
    {"queue_oldest_age_seconds", "gauge", "The age of the oldest unfinished job.", .of_lane = lane_age},
    {"lane_paused", "gauge", "1 if an admin has paused the lane.", .of_lane = lane_paused},
    {"lane_stopped", "gauge", "1 if the lane is backing off after a fault, such as a receiver that is down.", .of_lane = lane_stopped},
    {"uploads_paused", "gauge", "1 if an admin has paused uploads.", .single = uploads_paused},
    {"photos", "gauge", "Versions of photos, the trash included.", .samples = photos},
    {"status_oldest_age_seconds", "gauge", "The longest that a version has had an unfinished status.", .samples = status_ages},
    {"dead_letter_depth", "gauge", "Open dead letters.", .samples = dead_letters},
    {"dead_letter_oldest_age_seconds", "gauge", "The age of the oldest open dead letter.", .single = dead_letter_age},
    {"outbox_backlog", "gauge", "Deliveries that webhooks and the Redis stream have yet to take.", .single = outbox_backlog},
    {"outbox_oldest_age_seconds", "gauge", "The age of the oldest of those deliveries.", .single = outbox_age},
    {"reconciler_lag_seconds", "gauge", "The time since the reconciler last ended a pass.", .single = reconciler_lag},
    {"reconciler_mismatches_total", "counter", .help = "What the reconciler and fsck --repair have acted on."},
    {"orphans_total", "counter", .help = "Unknown files that were moved to lost+found."},
    {"missing_payloads", "gauge", "Versions whose original is missing or damaged.", .single = missing_payloads},
    {"stored_bytes", "gauge", .help = "The size of the originals and of the thumbnails."},
    {"served_bytes_total", "counter", .help = "Bytes of answers."},
    {"disk_free_bytes", "gauge", "Free space in the data folder.", .single = disk_free},
    {"disk_min_free_bytes", "gauge", "The free space below which uploads are refused.", .single = disk_floor},
    {"worker_up", "gauge", "1 if the worker takes files.", .samples = workers_up},
    {"worker_cpu_seconds_total", "counter", .help = "CPU time of scans and renders."},
    {"official_signatures", "gauge", "1 if ClamAV's official signatures are loaded.", .single = official_signatures},
    {"signature_age_seconds", "gauge", "The age of the newest signature database; 0 if none has a date.", .single = signature_age},
    {"backup_last_success_timestamp_seconds", "gauge", "When the last good backup ended; 0 if there has been none.", .single = last_good_backup},
    {"replica_waiting_originals", "gauge", "Originals that wait to be sent to the bucket.", .single = replica_waiting},
    {"replica_waiting_bytes", "gauge", "The size of those originals.", .single = replica_waiting_bytes},
    {"replica_lag_seconds", "gauge", "How long the oldest of them has waited.", .single = replica_lag},
    {"replica_last_snapshot_timestamp_seconds", "gauge", "When the bucket's newest snapshot was taken; 0 if there is none.", .single = replica_last_snapshot},
    {"fault", "gauge", "1 while that fault of the library lasts.", .samples = faults},
    {"alerts_total", "counter", .help = "Tries to send an alert."},
    {"http_requests_total", "counter", .help = "Answered requests."},
    {"http_request_duration_seconds", "histogram", .help = "From a request's head to the end of its answer; requests that wait on purpose are left out."},
    /* clang-format on */
};

static bool write_family(struct scrape *s, const struct family *f, struct err *e) {
    s->name = f->name;
    buffer_printf(&s->out, "# HELP sleetgarden_%s %s\n# TYPE sleetgarden_%s %s\n", f->name, f->help,
                  f->name, f->type);
    if (f->samples) f->samples(s);
    if (f->of_lane) for_each_lane(s, f->of_lane);
    if (f->single) sample(s, NULL, NULL, f->single(s));
    if (f->samples || f->of_lane || f->single) return true;

    size_t size_before = s->out.size;
    metrics_write(s->request->library->metrics, f->name, &s->out);
    if (!counters_write(s->request->db, f->name, &s->out, e)) return false;
    if (s->out.size == size_before && text_equal(f->type, "counter")) sample(s, NULL, NULL, 0);
    return true;
}

/* If the database is too damaged to give the other figures, only the faults are reported, since
 * zeros in their place would be untrue. */
static bool write_faults_alone(struct scrape *s, struct err *e) {
    const struct family *family = families;
    while (family->samples != faults) family++;
    buffer_release(&s->out);
    s->out = (struct buffer){0};
    return write_family(s, family, e);
}

bool handle_metrics_scrape(struct request *r, struct err *e) {
    struct scrape s = {.request = r};
    bool ok = maintenance_last_good_backup(r->db, &s.backup_ms, e) &&
              stats_read(r->db, &s.stats, e) &&
              replica_status_read(r->db, r->settings, &s.replica, e);
    for (size_t i = 0; ok && i < COUNT(families); i++) ok = write_family(&s, &families[i], e);
    if (!ok && store_is_damaged(r->library->store)) ok = write_faults_alone(&s, e);
    if (ok)
        reply_text(r, "text/plain; version=0.0.4; charset=utf-8",
                   arena_text(r->arena, s.out.bytes));
    buffer_release(&s.out);
    return ok;
}
