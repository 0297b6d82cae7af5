/* Counters and histograms in memory, in the Prometheus text format. Safe on any thread.
 * `labels` is the text between the braces, or ""; it must come from a bounded set. */
#pragma once

#include "base/buffer.h"

struct metrics;
struct metrics *metrics_open(void);
void metrics_close(struct metrics *metrics);

void metrics_add(struct metrics *metrics, const char *name, const char *labels, double amount);
void metrics_observe(struct metrics *metrics, const char *name, const char *labels, double seconds);

/* Appends every series of that name. */
void metrics_write(struct metrics *metrics, const char *name, struct buffer *out);

void metrics_write_sample(struct buffer *out, const char *name, const char *labels, double value);
