/* Finds the bytes of a movie track's samples, in order to keep them. Samples are stored in chunks:
 * `stco` or `co64` gives the offset of each chunk, `stsc` its number of samples, and `stsz` the
 * size of each sample. */
#include <stdlib.h>

#include "render/redact/formats.h"

enum { RUN_BYTES = 12 };

/* One of a track's three tables. They are read side by side, so each has its own source: a shared
 * window would have to move for every row. */
struct table {
    struct source source;
    struct box rows;
    size_t row_bytes;
    uint64_t count;
};

struct track {
    struct table chunks, runs, sizes;

    /* If the samples have a constant size, every `packet_samples` of them take `packet_bytes`.
     * Otherwise `packet_bytes` is 0. */
    uint64_t packet_samples;
    uint64_t packet_bytes;
};

/* False if the box has fewer rows than it says. */
static bool table_init(struct table *t, struct box box, size_t count_at, size_t row_bytes) {
    source_init(&t->source, box.source->fd);
    t->count = box_number(box, count_at, 4);
    t->rows = box_skip(box, count_at + 4);
    t->rows.source = &t->source;
    t->row_bytes = row_bytes;
    return box_exists(box) && t->count * row_bytes <= box_bytes(t->rows);
}

static uint64_t cell(const struct table *t, uint64_t row, size_t offset, size_t size) {
    return box_number(t->rows, row * t->row_bytes + offset, size);
}

/* Older QuickTime audio gives every sample the size 1 in `stsz`. This reads the real size from the
 * codec's description. */
static bool read_packets(struct track *t, struct box stbl) {
    struct box codecs = box_skip(box_find(stbl, "stsd"), 8);
    struct box codec;
    if (!box_next(&codecs, &codec)) return false;
    uint64_t version = box_number(codec, 8, 2);
    uint64_t channels = box_number(codec, 16, 2);
    if (version == 1) {
        t->packet_samples = box_number(codec, 28, 4);
        t->packet_bytes = box_number(codec, 36, 4);
    } else if (version == 0 && code_is_one_of(codec.type, "ulaw,alaw")) {
        t->packet_bytes = channels;
    } else if (version == 0 && code_is_one_of(codec.type, "raw ,twos,sowt,NONE")) {
        t->packet_bytes = channels * box_number(codec, 18, 2) / 8;
    } else {
        return false;
    }
    return t->packet_samples > 0 && t->packet_bytes > 0;
}

static bool read_tables(struct track *t, struct box stbl, bool is_audio) {
    struct box co64 = box_find(stbl, "co64");
    struct box stsz = box_find(stbl, "stsz");
    t->packet_samples = 1;
    t->packet_bytes = box_number(stsz, 4, 4);
    struct box offsets = box_exists(co64) ? co64 : box_find(stbl, "stco");
    if (!table_init(&t->chunks, offsets, 4, box_exists(co64) ? 8 : 4) ||
        !table_init(&t->runs, box_find(stbl, "stsc"), 4, RUN_BYTES) ||
        !table_init(&t->sizes, stsz, 8, t->packet_bytes ? 0 : 4))
        return false;
    if (is_audio && t->packet_bytes == 1) return read_packets(t, stbl);
    return true;
}

static uint64_t chunk_bytes(struct plan *p, const struct track *t, uint64_t first, uint64_t count) {
    if (t->packet_bytes)
        return (count + t->packet_samples - 1) / t->packet_samples * t->packet_bytes;
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < count && plan_step(p); i++) bytes += cell(&t->sizes, first + i, 0, 4);
    return bytes;
}

/* Each row of `stsc` describes a run of chunks with the same number of samples. It starts with the
 * number of the run's first chunk, counted from 1. */
static bool keep_chunks(struct plan *p, const struct track *t) {
    uint64_t run = 0;
    uint64_t sample = 0;
    for (uint64_t chunk = 0; chunk < t->chunks.count && plan_step(p); chunk++) {
        if (run + 1 < t->runs.count && cell(&t->runs, run + 1, 0, 4) <= chunk + 1) run++;
        uint64_t count = SMALLER(cell(&t->runs, run, 4, 4), t->sizes.count - sample);
        plan_keep(p, cell(&t->chunks, chunk, 0, t->chunks.row_bytes),
                  chunk_bytes(p, t, sample, count));
        sample += count;
    }
    return sample == t->sizes.count && !t->chunks.source.error && !t->runs.source.error &&
           !t->sizes.source.error;
}

bool plan_samples(struct plan *p, struct box stbl, bool is_audio) {
    struct track *t = malloc(sizeof *t);
    p->steps_left -= 3 * STEPS_PER_WINDOW_MOVE;
    bool ok = t && read_tables(t, stbl, is_audio) && keep_chunks(p, t);
    free(t);
    return ok;
}
