/* The kinds of value that a setting can have. Private to the settings. */
#pragma once

#include "model/settings/settings.h"

struct setting_type {
    bool (*parse)(struct arena *a, const char *text, void *field);
    const char *expected; /* completes "... must be" */
};

extern const struct setting_type a_text, a_secret, a_url, a_base_url, an_origin, a_tile_source,
    a_switch, a_log_level, a_transcode_mode, an_ocr_mode, an_endpoint;
extern const struct setting_type a_count, a_count_or_zero, a_count_or_auto;
extern const struct setting_type a_size, a_size_or_zero, a_size_or_all, a_size_or_auto;
extern const struct setting_type a_duration, a_duration_or_zero, a_duration_or_auto;
extern const struct setting_type some_delays, some_networks, some_origins, some_folders,
    some_languages, a_retention;
