/* Counters and histograms in memory, in the Prometheus text format. Safe on any thread.
 * `labels` is the text between the braces, or ""; it must come from a bounded set. */
#pragma once

#include "base/buffer.h"

struct meter;
struct meter *meter_open(void);
void meter_close(struct meter *meter);

void meter_add(struct meter *meter, const char *name, const char *labels, double amount);
void meter_observe(struct meter *meter, const char *name, const char *labels, double seconds);

/* Appends every series of that name. */
void meter_write(struct meter *meter, const char *name, struct buffer *out);

void meter_write_sample(struct buffer *out, const char *name, const char *labels, double value);
