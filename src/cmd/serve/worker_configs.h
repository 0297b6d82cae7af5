/* Each worker's configuration, made from the settings. The caller adds its callback and, for the
 * scanner, a scratch folder and a pool. */
#pragma once

#include "model/settings/settings.h"
#include "workers/renderer.h"
#include "workers/scanner.h"

struct scanner_config scanner_config_of(struct arena *a, const struct settings *settings);
struct renderer_config renderer_config_of(struct arena *a, const struct settings *settings);

/* The memory for all renders together, on a machine whose scanner holds `signature_bytes`. */
int64_t render_memory_of(const struct settings *settings, int64_t machine_bytes,
                         int64_t signature_bytes);
