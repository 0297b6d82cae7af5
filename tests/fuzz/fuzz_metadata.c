/* Any bytes, read as EXIF, XMP, text or a date, give values that the server will accept: damaged
 * metadata must never cost a picture its thumbnails. */
/* Runs on: sanitizers. */
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "blocks.h"
#include "fuzz.h"
#include "render/formats/tiff_directory.h"
#include "render/formats/tiff_tags.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"
#include "validity.h"

static void require_repaired(struct arena *a, const char *text, size_t capacity) {
    require_valid_line(text, capacity);
    REQUIRE(text_equal(text_repair(a, text, capacity - 1), text));
}

static void require_repaired_lines(struct arena *a, const char text[CAPTION_BYTES]) {
    char line[CAPTION_BYTES];
    for (size_t i = 0; i < sizeof line; i++) line[i] = (char)(text[i] == '\n' ? ' ' : text[i]);
    require_repaired(a, line, sizeof line);
}

static void require_valid_metadata(struct arena *a, const struct metadata *metadata) {
    require_valid_time(metadata->taken);
    require_valid_time(metadata->lesser_time);
    REQUIRE(!*metadata->content_id || content_id_is_valid(metadata->content_id));
    require_valid_description(&metadata->description);
    require_repaired(a, metadata->description.camera, NAME_BYTES);
    require_repaired(a, metadata->description.lens, NAME_BYTES);
    require_repaired_lines(a, metadata->description.caption);
}

static void check_blocks(struct arena *a, const uint8_t *bytes, size_t size) {
    struct metadata metadata = {0};
    metadata_read_exif(&metadata, bytes, size);
    require_valid_metadata(a, &metadata);

    struct taken_time from_exif = metadata.taken;
    bool is_final = from_exif.known && from_exif.precision == PRECISION_SECOND &&
                    metadata.taken_tag == TIME_ORIGINAL;
    metadata_read_xmp(&metadata, bytes, size);
    require_valid_metadata(a, &metadata);
    REQUIRE(!is_final || metadata.taken.wall_s == from_exif.wall_s);
}

/* The entries of the first directory, and the values that they admit to, lie within the input. */
static void check_tiff(struct arena *a, const uint8_t *bytes, size_t size) {
    struct source source;
    source_init_memory(&source, bytes, size);
    struct tiff_data t;
    if (!tiff_open(&t, &source, 0, size)) return;
    struct tiff_directory directory = tiff_directory_at(&t, t.first_directory);
    REQUIRE(directory.end <= size);
    for (uint64_t i = 0; i < directory.count; i++) {
        struct tiff_entry e = tiff_entry_at(&t, directory, i);
        REQUIRE(e.at + tiff_entry_bytes(&t) <= directory.end);
        if (e.size == 0) continue;
        REQUIRE(e.size <= size && e.values <= size - e.size && e.size / e.unit_bytes == e.count);
        const uint8_t *last = bytes + e.values + e.size - e.unit_bytes;
        REQUIRE(tiff_value(&t, e, e.count - 1) == get_number(last, e.unit_bytes, t.order));
    }

    struct metadata metadata = {0};
    tiff_raw_kind(&source);
    tiff_read_exif(&source, &metadata);
    require_valid_metadata(a, &metadata);
}

static void check_texts(struct arena *a, const uint8_t *bytes, size_t size) {
    require_repaired_lines(a, line_from_bytes(bytes, size).text);
    require_repaired_lines(a,
                           line_from_utf16(bytes, size, size % 2 ? ORDER_BIG : ORDER_LITTLE).text);

    struct metadata metadata = {0};
    const char *text = arena_copy(a, bytes, size);
    metadata_set_camera(&metadata, text, text + size / 2);
    metadata_set_lens(&metadata, text);
    metadata_set_caption(&metadata, text);
    require_valid_metadata(a, &metadata);
}

/* A date that was understood is understood again in the standard spelling. */
static void check_date(const char *text) {
    require_valid_time(taken_time_parse("2023:12:30 23:04:21", text));
    struct taken_time taken = taken_time_parse(text, "");
    require_valid_time(taken);
    if (!taken.known || taken.precision != PRECISION_SECOND) return;

    struct tm fields;
    char standard[32];
    REQUIRE(gmtime_r(&(time_t){taken.wall_s}, &fields));
    REQUIRE(strftime(standard, sizeof standard, "%Y:%m:%d %H:%M:%S", &fields));
    REQUIRE(taken_time_parse(standard, "").wall_s == taken.wall_s);
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    check_blocks(&arena, bytes, size);
    check_tiff(&arena, bytes, size);
    check_texts(&arena, bytes, size);
    check_date(arena_copy(&arena, bytes, size));
    arena_release(&arena);
}

static void add_seeds(void) {
    struct buffer exif = block_of_exif();
    seed_add_buffer(&exif);
    seed_add(block_of_xmp, strlen(block_of_xmp));
    SEED("MM\0*\0\0\0\x08\0\1\x92\x7c\0\7\0\0\0\x29\0\0\0\x1a\0\0\0\0" /* a maker note */
         "Apple iOS\0\0\1MM\0\1\0\x11\0\2\0\0\0\x09\0\0\0\x20\0\0\0\0"
         "5A10377B\0");
    SEED("II+\0\x08\0\0\0\x10\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0" /* a BigTIFF */
         "\x11\1\x10\0\2\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
    SEED("2024:02:29 23:04:21");
    SEED("9999-12-31T23:59:59.5-1400");
    SEED("1800/1/1 12.04 AM GMT+1");
    SEED("\xef\xbb\xbf H\xc3\xa9ron\t\xe2\x80\xae\xe2\x80\xac\xf0\x9f\x90\xa6, Inc");
}

const struct target target = {add_seeds, check, .rounds = 5000};
