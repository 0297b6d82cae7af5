/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include <stdint.h>

void progress_show(const char *label, int64_t done, int64_t total);
void progress_count(const char *label, int64_t files); /* While the total is not known. */
void progress_clear(void);
