/* Fuzzes the box reader, and the HEIF and movie parsers that use it. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "outline.h"
#include "reading.h"
#include "render/formats/box.h"
#include "render/formats/heif_file.h"
#include "render/formats/heif_meta.h"
#include "render/formats/movie.h"

/* Each box follows the one before and lies within the input, and a file gives the same boxes as its
 * bytes in memory. */
static void check_walk(struct source *file, const uint8_t *bytes, size_t size) {
    struct source memory;
    source_init_memory(&memory, bytes, size);
    struct box rest = box_of_source(file);
    struct box rest_in_memory = box_of_source(&memory);
    struct box box;
    struct box same;
    for (uint64_t at = 0; box_next(&rest, &box); at = box.end) {
        REQUIRE(box.header == at && box.start <= box.end && box.end <= size);
        uint64_t stated = big_endian(bytes + at, 4);
        REQUIRE(box.start == at + (stated == 1 ? 16 : 8) && !memcmp(box.type, bytes + at + 4, 4));
        if (stated <= 1) stated = stated ? get_number(bytes + at + 8, 8, ORDER_BIG) : size - at;
        REQUIRE(box.is_cut ? stated > size - at : box.end == at + stated);
        REQUIRE(box_next(&rest_in_memory, &same) && same.start == box.start);
        REQUIRE(same.end == box.end && same.is_cut == box.is_cut);
    }
    REQUIRE(!box_next(&rest_in_memory, &same));
}

static size_t count_children(const uint8_t *meta, size_t size) {
    struct source source;
    source_init_memory(&source, meta, size);
    struct box rest = box_skip(box_of_source(&source), 4);
    size_t count = 0;
    for (struct box box; box_next(&rest, &box) && !box.is_cut;) count++;
    return count;
}

/* Rewriting a `meta` box loses none of its children, and leaves nothing more to trim. */
static void check_rewriting(const uint8_t *meta, size_t size) {
    uint8_t *once = exact_copy(meta, size);
    heif_put_sizes_first(once, size);
    heif_extract_orientation(once, size);
    uint32_t tiles = heif_trim_references(once, size);
    REQUIRE(tiles >= 1 && tiles <= UINT16_MAX);
    REQUIRE(count_children(once, size) == count_children(meta, size));

    uint8_t *twice = exact_copy(once, size);
    struct orientation left = heif_extract_orientation(twice, size);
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
        check_rewriting(bytes + file.meta_offset, file.meta_size);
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

static void seed_outline(const char *outline, size_t size) {
    struct buffer b = {0};
    add_boxes(&b, outline, size);
    seed_add_buffer(&b);
}
#define OUTLINE(literal) seed_outline(literal, sizeof(literal) - 1)

static void add_seeds(void) {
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
    OUTLINE(
        "[ftypmp42][mdat][moov[mvhd~1\xe1\0\0\0][trak][udta[loci~1\0\0\0\0\xff\xd2\xc0\0\0\1\0\0]"
        "[titl~1\0\0\xfe\xff\0A][date2020-11-21T00:30:00Z][CNTHExif\0\0II*\0][XMP_<x/>]"
        "[NCDT[NCTG#\1\0\2\0\4Acme#\x19\0\2\0\6+02:00]]"
        "[meta~1[ilst[keyw[data#\1~1a,b]][#\1[data#\x17~1\x40\x80\0\0]]]"
        "[keys~1#\1[mdtacom.apple.quicktime.rating.user]]]]]"
        "[meta~1[xml <CreationDate value=\"2021-06-07T08:09:10\"/><Device manufacturer=\"S\"]]");
}

const struct target target = {add_seeds, check, .rounds = 20000};
