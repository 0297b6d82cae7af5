#include "render/video/posters.h"

#include "model/programs/steps.h"
#include "render/image/ppm.h"

/* A frame is black if less than one in a hundred of its samples is brighter than this. */
#define BLACK_LEVEL 32

static bool read_header(struct source *frames, uint64_t offset, struct poster *poster) {
    struct ppm ppm;
    if (!ppm_read_header(frames, offset, RENDER_POSTER_MAX_SIDE, &ppm)) return false;
    *poster = (struct poster){.size = ppm.size, .pixels_offset = ppm.pixels_offset};
    return true;
}

/* Adds up the frame's samples, and finds whether it is black. Fails if it is incomplete. */
static bool measure(struct source *frames, struct poster *poster, uint64_t *light) {
    size_t row_bytes = (size_t)poster->size.width * 3;
    uint64_t bright_count = 0;
    for (size_t y = 0; y < poster->size.height; y++) {
        const uint8_t *row = source_peek(frames, poster->pixels_offset + y * row_bytes, row_bytes);
        if (!row) return false;
        for (size_t x = 0; x < row_bytes; x++) {
            *light += row[x];
            bright_count += row[x] > BLACK_LEVEL;
        }
    }
    poster->is_black = bright_count * 100 < row_bytes * poster->size.height;
    return true;
}

struct poster poster_choose(struct source *frames, uint64_t offset) {
    struct poster best = {0};
    uint64_t most_light = 0;
    for (int i = 0; i < RENDER_POSTER_RUNS_MAX; i++) {
        struct poster poster;
        uint64_t light = 0;
        if (!read_header(frames, offset, &poster) || !measure(frames, &poster, &light)) break;
        if (!poster.is_black) return poster;
        if (i == 0 || light > most_light) {
            best = poster;
            most_light = light;
        }
        offset = poster.pixels_offset + (uint64_t)poster.size.width * poster.size.height * 3;
    }
    return best;
}

/* The second try is past a usual fade, and the third past the black start of a copied tape. */
int64_t poster_time_ms(int64_t run, int64_t duration_ms) {
    if (duration_ms == 0) duration_ms = 4 * SECOND_MS;
    if (run == 1) return SMALLER(duration_ms / 2, 3 * SECOND_MS);
    return run == 0 ? 0 : SMALLER(duration_ms * 4 / 5, MINUTE_MS);
}
