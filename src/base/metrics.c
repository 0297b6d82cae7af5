#include "base/metrics.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"

#define PREFIX "sleetgarden_"
#define CHAINS 256

static const double bounds_s[] = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300};

struct series {
    const char *name;
    const char *labels;
    double sum;
    double *counts; /* for a histogram: one count for each bound, and then the total */
    struct series *next;
};

struct metrics {
    pthread_mutex_t lock;
    struct arena arena;
    struct series *chains[CHAINS];
};

struct metrics *metrics_open(void) {
    struct metrics *metrics = HEAP_NEW(struct metrics);
    pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void metrics_close(struct metrics *metrics) {
    pthread_mutex_destroy(&metrics->lock);
    arena_release(&metrics->arena);
    free(metrics);
}

static struct series *series_of(struct metrics *metrics, const char *name, const char *labels) {
    struct series **link = &metrics->chains[text_hash(labels) % CHAINS];
    while (*link && !(text_equal((*link)->labels, labels) && text_equal((*link)->name, name))) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = ARENA_NEW(&metrics->arena, struct series);
        (*link)->name = arena_text(&metrics->arena, name);
        (*link)->labels = arena_text(&metrics->arena, labels);
    }
    return *link;
}

void metrics_add(struct metrics *metrics, const char *name, const char *labels, double amount) {
    pthread_mutex_lock(&metrics->lock);
    series_of(metrics, name, labels)->sum += amount;
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_observe(struct metrics *metrics, const char *name, const char *labels,
                     double seconds) {
    pthread_mutex_lock(&metrics->lock);
    struct series *series = series_of(metrics, name, labels);
    if (!series->counts) series->counts = ARENA_ARRAY(&metrics->arena, double, COUNT(bounds_s) + 1);
    for (size_t i = 0; i < COUNT(bounds_s); i++) series->counts[i] += seconds <= bounds_s[i];
    series->counts[COUNT(bounds_s)]++;
    series->sum += seconds;
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_write_sample(struct buffer *out, const char *name, const char *labels, double value) {
    buffer_printf(out, PREFIX "%s%s%s%s %.15g\n", name, *labels ? "{" : "", labels,
                  *labels ? "}" : "", value);
}

static void write_histogram(const struct series *s, struct buffer *out) {
    struct arena a = {0};
    const char *bucket = arena_printf(&a, "%s_bucket", s->name);
    const char *before = arena_printf(&a, "%s%s", s->labels, *s->labels ? "," : "");
    double count = s->counts[COUNT(bounds_s)];
    for (size_t i = 0; i < COUNT(bounds_s); i++) {
        metrics_write_sample(out, bucket, arena_printf(&a, "%sle=\"%g\"", before, bounds_s[i]),
                             s->counts[i]);
    }
    metrics_write_sample(out, bucket, arena_printf(&a, "%sle=\"+Inf\"", before), count);
    metrics_write_sample(out, arena_printf(&a, "%s_sum", s->name), s->labels, s->sum);
    metrics_write_sample(out, arena_printf(&a, "%s_count", s->name), s->labels, count);
    arena_release(&a);
}

void metrics_write(struct metrics *metrics, const char *name, struct buffer *out) {
    pthread_mutex_lock(&metrics->lock);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        for (const struct series *s = metrics->chains[chain]; s; s = s->next) {
            if (!text_equal(s->name, name)) continue;
            if (s->counts) write_histogram(s, out);
            if (!s->counts) metrics_write_sample(out, name, s->labels, s->sum);
        }
    }
    pthread_mutex_unlock(&metrics->lock);
}
