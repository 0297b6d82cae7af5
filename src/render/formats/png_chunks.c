#include "render/formats/png_chunks.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "render/metadata/png_text.h"

#define PNG_TEXT_MAX_BYTES ((size_t)512 * KIB) /* of one text chunk, unpacked */

enum { SIGNATURE_BYTES = 8, CHUNK_HEAD_BYTES = 8, CHUNK_CRC_BYTES = 4 };

/* Offsets in the file. `end` is 0 for a chunk that is not there. */
struct chunk {
    char name[5];
    uint64_t start;
    uint64_t end;
};

/* The first chunk of each kind. */
struct found_chunks {
    struct chunk animation, code_points, profile, srgb, gamut, gamma, exif;
    struct chunk texts[PNG_TEXT_COUNT];
};

static bool is_named(struct chunk chunk, const char *name) {
    return strcmp(chunk.name, name) == 0;
}

static const uint8_t *peek(struct source *s, struct chunk chunk, size_t size) {
    return chunk.start + size <= chunk.end ? source_peek(s, chunk.start, size) : NULL;
}

static bool has_keyword(struct source *s, struct chunk chunk, const char *keyword) {
    const uint8_t *text = peek(s, chunk, strlen(keyword) + 1);
    return text && memcmp(text, keyword, strlen(keyword) + 1) == 0;
}

static struct chunk *slot_for(struct found_chunks *found, struct source *s, struct chunk chunk) {
    if (is_named(chunk, "acTL")) return &found->animation;
    if (is_named(chunk, "cICP")) return &found->code_points;
    if (is_named(chunk, "iCCP")) return &found->profile;
    if (is_named(chunk, "sRGB")) return &found->srgb;
    if (is_named(chunk, "cHRM")) return &found->gamut;
    if (is_named(chunk, "gAMA")) return &found->gamma;
    if (is_named(chunk, "eXIf")) return &found->exif;

    bool is_text = is_named(chunk, "tEXt") || is_named(chunk, "zTXt") || is_named(chunk, "iTXt");
    for (size_t i = 0; is_text && i < PNG_TEXT_COUNT; i++) {
        if (has_keyword(s, chunk, png_text_keywords[i])) return &found->texts[i];
    }
    return NULL;
}

static bool find_chunks(struct decoding *d, struct found_chunks *found) {
    const uint8_t *head;
    for (uint64_t at = SIGNATURE_BYTES; (head = source_peek(&d->source, at, CHUNK_HEAD_BYTES));) {
        struct chunk chunk = {.start = at + CHUNK_HEAD_BYTES};
        chunk.end = chunk.start + big_endian(head, 4);
        memcpy(chunk.name, head + 4, 4);
        if (head[4] < 'A' || is_named(chunk, "IEND")) break;
        if (is_named(chunk, "fdAT") && chunk.end > d->source.size) return decoding_truncated(d);

        struct chunk *slot = slot_for(found, &d->source, chunk);
        if (slot && !slot->end) *slot = chunk;
        at = chunk.end + CHUNK_CRC_BYTES;
    }
    return true;
}

/* Reads the chunk's next byte; 0 past its end. */
static uint8_t take_byte(struct source *s, struct chunk *chunk) {
    const uint8_t *byte = peek(s, *chunk, 1);
    if (!byte) return 0;
    chunk->start++;
    return *byte;
}

static void skip_string(struct source *s, struct chunk *chunk) {
    while (take_byte(s, chunk) != 0) continue;
}

/* Decompresses until the data ends, proves damaged or fills `to`. Returns the size of the
 * output. */
static size_t inflate_chunk(struct source *s, struct chunk chunk, uint8_t *to, size_t capacity) {
    z_stream stream = {.avail_out = (uInt)capacity};
    stream.next_out = to;
    if (inflateInit(&stream) != Z_OK) return 0;
    for (int status = Z_OK; status == Z_OK && stream.avail_out > 0;) {
        size_t size;
        stream.next_in = source_some(s, chunk.start, &size);
        stream.avail_in = (uInt)SMALLER(size, chunk.end - chunk.start);
        chunk.start += stream.avail_in;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return capacity - stream.avail_out;
}

/* Reads what follows the keyword in an iCCP, tEXt, zTXt or iTXt chunk, and decompresses it if
 * needed. */
static size_t read_content(struct source *s, struct chunk chunk, uint8_t *to, size_t capacity) {
    skip_string(s, &chunk);
    bool is_international = is_named(chunk, "iTXt");
    bool is_packed = is_international ? take_byte(s, &chunk) != 0 : !is_named(chunk, "tEXt");
    if (is_packed || is_international) take_byte(s, &chunk); /* the compression method */
    if (is_international) {
        skip_string(s, &chunk); /* the language */
        skip_string(s, &chunk); /* the keyword in that language */
    }
    if (is_packed) return inflate_chunk(s, chunk, to, capacity);
    return source_copy(s, chunk.start, to, (size_t)SMALLER(capacity, chunk.end - chunk.start));
}

static bool read_metadata(struct decoding *d, const struct found_chunks *found) {
    if (found->exif.end) {
        decoding_read_exif(d, found->exif.start, found->exif.end - found->exif.start);
    }
    uint8_t *text = NULL;
    for (enum png_text which = 0; which < PNG_TEXT_COUNT; which++) {
        if (!found->texts[which].end || (which <= PNG_TEXT_APP1 && found->exif.end)) continue;
        if (!text) text = malloc(PNG_TEXT_MAX_BYTES);
        if (!text) return decoding_out_of_memory(d);
        size_t size = read_content(&d->source, found->texts[which], text, PNG_TEXT_MAX_BYTES);
        png_text_read(&d->metadata, which, text, size);
    }
    free(text);
    return true;
}

/* A profile begins with its own size. */
static bool read_profile(struct decoding *d, struct chunk chunk) {
    uint8_t head[4];
    if (read_content(&d->source, chunk, head, sizeof head) < sizeof head) return true;
    size_t size = big_endian(head, sizeof head);
    if (!decoding_reserve_profile(d, size)) return false;
    if (d->colour.profile)
        d->colour.profile_size = read_content(&d->source, chunk, d->colour.profile, size);
    return true;
}

static double fixed_point(const uint8_t *bytes) {
    return big_endian(bytes, 4) / 100000.0;
}

/* Many programs write a gAMA chunk that they do not mean, or cHRM with a gamma of 2.2 when they
 * mean sRGB. So gAMA is used only together with cHRM, and only if the two differ from sRGB. */
static void read_gamut_and_gamma(struct decoding *d, const struct found_chunks *found) {
    const uint8_t *bytes = peek(&d->source, found->gamma, 4);
    double encoding = bytes ? fixed_point(bytes) : 1 / 2.2;
    bytes = peek(&d->source, found->gamut, 32);
    if (!bytes || encoding <= 0) return;

    struct chromaticity points[4];
    for (size_t i = 0; i < COUNT(points); i++) {
        points[i] =
            (struct chromaticity){fixed_point(bytes + 8 * i), fixed_point(bytes + 8 * i + 4)};
    }
    struct gamut gamut = {points[0], points[1], points[2], points[3]};
    if (gamut_is_srgb(&gamut) && encoding > 0.44 && encoding < 0.47) return;
    d->colour.gamut = gamut;
    d->colour.gamma = 1 / encoding;
}

/* Tries the colour chunks in the order of precedence that the standard gives. */
static bool read_colour_space(struct decoding *d, const struct found_chunks *found) {
    const uint8_t *code_points = peek(&d->source, found->code_points, 2);
    if (code_points) {
        d->colour.primaries = code_points[0];
        d->colour.transfer = code_points[1];
    } else if (found->profile.end) {
        return read_profile(d, found->profile);
    } else if (!found->srgb.end) {
        read_gamut_and_gamma(d, found);
    }
    return true;
}

bool png_chunks_probe(struct decoding *d) {
    struct found_chunks found = {0};
    if (!find_chunks(d, &found)) return false;

    const uint8_t *frames = peek(&d->source, found.animation, 4);
    if (frames) d->frames = big_endian(frames, 4);
    return decoding_check_frames(d, d->frames) && read_metadata(d, &found) &&
           read_colour_space(d, &found);
}
