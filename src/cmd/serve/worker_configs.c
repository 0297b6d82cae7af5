#include "cmd/serve/worker_configs.h"

#include <stdlib.h>

#include "cmd/cli/machine.h"
#include "workers/signature_files.h"

#define LEAST_RENDER_BYTES (64 * MIB)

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

int64_t render_memory_of(const struct settings *settings, int64_t machine_bytes,
                         int64_t signature_bytes) {
    if (settings->render_memory_bytes != SETTING_AUTO) return settings->render_memory_bytes;
    return LARGER((machine_bytes - signature_bytes) / 2, LEAST_RENDER_BYTES);
}

struct renderer_config renderer_config_of(struct arena *a, const struct settings *settings) {
    int64_t signature_bytes = signature_files_in(settings->signature_dirs.paths).memory_bytes;
    return (struct renderer_config){
        .program = machine_program_beside(a, "sleetgarden-render"),
        .allow_unconfined = settings->allow_unconfined,
        .max_pixels = settings->max_pixels,
        .max_side = settings->max_side,
        .max_frames = settings->max_frames,
        .memory_bytes = render_memory_of(settings, machine_memory_bytes(), signature_bytes),
        .timeout_ms = settings->render_timeout_ms,
    };
}
