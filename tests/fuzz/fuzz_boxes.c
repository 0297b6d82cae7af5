/* The boxes of HEIF files and movies. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "outline.h"
#include "reading.h"
#include "render/formats/heif_boxes.h"
#include "render/formats/heif_file.h"
#include "render/formats/movie.h"
#include "render/formats/movie_box.h"

/* The walker of files and the walker of memory see the same boxes. */
static void check_walk(struct source *source, const uint8_t *bytes, size_t size) {
    struct movie_box rest = {.source = source, .end = size};
    for (;;) {
        uint64_t at = rest.start;
        struct heif_box in_memory;
        struct movie_box box;
        bool is_there = movie_box_take(&rest, &box);
        REQUIRE(is_there == heif_box_parse(bytes + at, size - at, &in_memory));
        if (!is_there) return;
        REQUIRE(box.start == at + in_memory.head_size && box.start <= box.end && box.end <= size);
        REQUIRE(box.is_cut ? in_memory.size > size - at : box.end == at + in_memory.size);
    }
}

static size_t count_children(const uint8_t *meta, size_t size) {
    size_t count = 0;
    struct heif_box box;
    for (size_t at = 4; at < size && heif_box_parse(meta + at, size - at, &box); at += box.size) {
        if (box.size > size - at) break;
        count++;
    }
    return count;
}

/* Mending a `meta` box loses none of its children, and leaves nothing more to trim. */
static void check_mending(const uint8_t *meta, size_t size) {
    uint8_t *once = exact_copy(meta, size);
    heif_put_sizes_first(once, size);
    heif_take_turns(once, size);
    uint32_t tiles = heif_trim_references(once, size);
    REQUIRE(tiles >= 1 && tiles <= UINT16_MAX);
    REQUIRE(count_children(once, size) == count_children(meta, size));

    uint8_t *twice = exact_copy(once, size);
    struct orientation left = heif_take_turns(twice, size);
    REQUIRE(!left.mirror_x && !left.mirror_y && !left.transpose);
    REQUIRE(heif_trim_references(twice, size) == tiles && memcmp(once, twice, size) == 0);
    free(twice);
    free(once);
}

static void check_heif(struct decoding *d, const uint8_t *bytes, size_t size) {
    struct heif_file file;
    bool ok = heif_file_open(&file, d);
    require_valid_step(d, ok);
    if (ok) {
        REQUIRE(file.meta_offset + file.meta_size <= file.end && file.end <= size);
        REQUIRE(file.data_bytes < size);
        check_mending(bytes + file.meta_offset, file.meta_size);
    }
    heif_file_close(&file);
}

static void check(const uint8_t *bytes, size_t size) {
    struct decoding *d = reading_start(bytes, size);
    check_walk(&d->source, bytes, size);
    check_heif(d, bytes, size);

    d = reading_start(bytes, size);
    bool ok = movie_probe(d);
    require_valid_step(d, ok);
    if (ok) require_size_within_limits(d);
}

static void sow_outline(const char *outline, size_t size) {
    struct buffer b = {0};
    add_boxes(&b, outline, size);
    seed_add_buffer(&b);
}
#define OUTLINE(literal) sow_outline(literal, sizeof(literal) - 1)

static void sow(void) {
    OUTLINE("[ftypheic~1][meta~1[pitm~1\0\1]"
            "[iprp[ipco[irot\1][ispe~1#\3#\2][imir\1][clap~8]][ipma~1#\1\0\1\4\4\x81\2\3]]"
            "[iref~1[dimg\0\1\0\2\0\2\0\3][cdsc\0\4\0\2\0\5\0\1][auxl\0\6\0\1\0\5]]][mdat~1]");
    OUTLINE("[ftypavis~1][meta~1[iref\1#[thmb#\2\0\2#\3#\1]][pitm\1##\1]]"
            "[moov[trak[mdia[minf[stbl[stsz~2#\3]]]]]]#\1mdat~1#\x14~1");
    OUTLINE("[ftypqt  ][mdat][moov[mvhd~1\xe1\0\0\0~1#\x64#\xc8][mvex[mehd~1#\xfa]]"
            "[trak[tkhd~9~2\0\1\0\0~1\xff\xff\0\0~5][mdia[hdlr~2vide][minf[stbl[stsd~2"
            "[avc1~6\0\x40\0\x30~9~3\0\0[colrnclx\0\x09\0\x10][pasp#\4#\3]]]]]]]"
            "[udta[\251xyz\0\x0b\0\0+52.5-13.4/][\251mak\0\4\0\0Acme]]"
            "[meta[keys~1#\1[mdtacom.apple.quicktime.creationdate]]"
            "[ilst[#\1[data~22023-12-30T23:04:21+0200]]]]]");
}

const struct target target = {sow, check, .rounds = 20000};
