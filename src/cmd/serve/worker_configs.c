#include "cmd/serve/worker_configs.h"

#include <stdlib.h>

#include "cmd/cli/machine.h"

struct scanner_config scanner_config_of(struct arena *a, const struct settings *settings) {
    return (struct scanner_config){
        .program = machine_program_beside(a, "sleetgarden-scan"),
        .signature_dirs = settings->signature_dirs.paths,
        .certs_dir = getenv("CVD_CERTS_DIR"), /* as ClamAV's own programs take it */
        .require_official_signatures = settings->require_official_signatures,
        .allow_unconfined = settings->allow_unconfined,
        .timeout_ms = settings->scan_timeout_ms,
        .idle_ms = settings->scanner_idle_ms == SETTING_NEVER ? 0 : settings->scanner_idle_ms,
        .memory_bytes = machine_memory_bytes(),
        .swap_bytes = machine_swap_bytes(),
    };
}

struct renderer_config renderer_config_of(struct arena *a, const struct settings *settings) {
    return (struct renderer_config){
        .program = machine_program_beside(a, "sleetgarden-render"),
        .allow_unconfined = settings->allow_unconfined,
        .max_pixels = settings->max_pixels,
        .max_side = settings->max_side,
        .max_frames = settings->max_frames,
        .memory_bytes = settings->render_memory_bytes,
        .timeout_ms = settings->render_timeout_ms,
    };
}
