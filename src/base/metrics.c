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
    double *counts; /* a histogram's: up to each bound, and last of all */
    struct series *next;
};

struct meter {
    pthread_mutex_t lock;
    struct arena arena;
    struct series *chains[CHAINS];
};

struct meter *meter_open(void) {
    struct meter *meter = HEAP_NEW(struct meter);
    pthread_mutex_init(&meter->lock, NULL);
    return meter;
}

void meter_close(struct meter *meter) {
    pthread_mutex_destroy(&meter->lock);
    arena_release(&meter->arena);
    free(meter);
}

static struct series *series_of(struct meter *meter, const char *name, const char *labels) {
    struct series **link = &meter->chains[text_hash(labels) % CHAINS];
    while (*link && !(text_equal((*link)->labels, labels) && text_equal((*link)->name, name))) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = ARENA_NEW(&meter->arena, struct series);
        (*link)->name = arena_text(&meter->arena, name);
        (*link)->labels = arena_text(&meter->arena, labels);
    }
    return *link;
}

void meter_add(struct meter *meter, const char *name, const char *labels, double amount) {
    pthread_mutex_lock(&meter->lock);
    series_of(meter, name, labels)->sum += amount;
    pthread_mutex_unlock(&meter->lock);
}

void meter_observe(struct meter *meter, const char *name, const char *labels, double seconds) {
    pthread_mutex_lock(&meter->lock);
    struct series *series = series_of(meter, name, labels);
    if (!series->counts) series->counts = ARENA_ARRAY(&meter->arena, double, COUNT(bounds_s) + 1);
    for (size_t i = 0; i < COUNT(bounds_s); i++) series->counts[i] += seconds <= bounds_s[i];
    series->counts[COUNT(bounds_s)]++;
    series->sum += seconds;
    pthread_mutex_unlock(&meter->lock);
}

void meter_write_sample(struct buffer *out, const char *name, const char *labels, double value) {
    buffer_printf(out, PREFIX "%s%s%s%s %.15g\n", name, *labels ? "{" : "", labels,
                  *labels ? "}" : "", value);
}

static void write_histogram(const struct series *s, struct buffer *out) {
    struct arena a = {0};
    const char *bucket = arena_printf(&a, "%s_bucket", s->name);
    const char *before = arena_printf(&a, "%s%s", s->labels, *s->labels ? "," : "");
    double count = s->counts[COUNT(bounds_s)];
    for (size_t i = 0; i < COUNT(bounds_s); i++) {
        meter_write_sample(out, bucket, arena_printf(&a, "%sle=\"%g\"", before, bounds_s[i]),
                           s->counts[i]);
    }
    meter_write_sample(out, bucket, arena_printf(&a, "%sle=\"+Inf\"", before), count);
    meter_write_sample(out, arena_printf(&a, "%s_sum", s->name), s->labels, s->sum);
    meter_write_sample(out, arena_printf(&a, "%s_count", s->name), s->labels, count);
    arena_release(&a);
}

void meter_write(struct meter *meter, const char *name, struct buffer *out) {
    pthread_mutex_lock(&meter->lock);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        for (const struct series *s = meter->chains[chain]; s; s = s->next) {
            if (!text_equal(s->name, name)) continue;
            if (s->counts) write_histogram(s, out);
            if (!s->counts) meter_write_sample(out, name, s->labels, s->sum);
        }
    }
    pthread_mutex_unlock(&meter->lock);
}
