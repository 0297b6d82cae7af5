/* Fuzzes the detection of file types, and the header parsers of BMP, GIF, JPEG, PNG, PSD, TIFF,
 * WebP and camera RAW. Only the pixels of BMP and PSD are decoded, since libraries decode the
 * others. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "fuzz.h"
#include "reading.h"
#include "render/file_type.h"
#include "render/formats/png_chunks.h"
#include "render/formats/tiff_tags.h"
#include "render/raw/container.h"
#include "render/raw/embedded.h"

static void check_pixels(struct decoding *d, const struct decoder *decoder) {
    struct dimensions size = variant_dimensions(VARIANT_S, d->size);
    struct canvas *canvas = canvas_open(&d->raster, size, UPRIGHT);
    REQUIRE(canvas);
    bool ok = decoder->decode(d, canvas);
    require_valid_step(d, ok);
    struct image image = {0};
    REQUIRE(!ok || canvas_finish(canvas, &image));
    image_release(&image);
    canvas_close(canvas);
}

static void check_decoder(struct decoding *d, const struct decoder *decoder) {
    d->state = calloc(1, LARGER(decoder->state_bytes, 1));
    bool ok = decoder->probe(d);
    bool asks_for_more = !ok && d->needs_bytes > 0; /* memory, or a run of ffprobe or pdftoppm */
    require_valid_step(d, ok || asks_for_more);
    if (ok) {
        require_size_within_limits(d);
        REQUIRE(d->memory_bytes < 64 * MIB && d->colour.profile_size <= COLOUR_PROFILE_MAX_BYTES);
        if (decoder == &bmp_decoder || decoder == &psd_decoder) check_pixels(d, decoder);
    }
    if (decoder->release) decoder->release(d);
    free(d->state);
}

static void check_raw(struct decoding *d, const uint8_t *bytes, size_t size) {
    raw_read_metadata(d);
    raw_is_truncated(&d->source);
    struct embedded_jpegs jpegs = embedded_jpegs_find(&d->source);
    uint32_t least_side = EMBEDDED_MIN_SIDE;
    for (const struct embedded_jpeg *j = jpegs.items; j < jpegs.items + jpegs.count; j++) {
        REQUIRE(j->offset + 2 < size && memcmp(bytes + j->offset, "\xff\xd8", 2) == 0);
        REQUIRE(j->size.width > 0 && j->size.height > 0 && longest_side(j->size) >= least_side);
        least_side = longest_side(j->size);
    }
    require_valid_step(d, true);
}

static void check(const uint8_t *bytes, size_t size) {
    struct decoding *d = reading_start(bytes, size);
    struct file_type type = file_type_of(&d->source);
    REQUIRE(*type.description && (!type.decoder || strchr(type.content_type, '/')));
    d->content_type = type.content_type;

    if (type_is_raw(type.content_type)) {
        check_raw(d, bytes, size);
    } else if (type.decoder ==
               &png_decoder) { /* bypasses libpng, whose checksums would stop most inputs */
        require_valid_step(d, png_chunks_probe(d));
    } else if (type.decoder == &tiff_decoder) {
        tiff_first_size(&d->source);
        tiff_read_exif(&d->source, &d->metadata);
        require_valid_step(d, true);
    } else if (type.decoder && type.decoder != &heif_decoder && type.decoder != &jxl_decoder &&
               type.decoder != &jpeg2000_decoder) {
        check_decoder(d, type.decoder);
    }
}

/* 4 x 2 pixels. `extra` is the palette or the masks. */
static void seed_bmp(uint32_t bits, uint32_t compression, const char extra[12], const char *pixels,
                     size_t size) {
    const uint32_t words[] = {0, 0, 66, 40, 4, 2, bits << 16 | 1, compression, 0, 0, 0, 0, 0};
    struct buffer b = {0};
    ADD(&b, "BM");
    for (size_t i = 0; i < COUNT(words); i++) add_little_endian(&b, 4, words[i]);
    buffer_add(&b, extra, 12);
    buffer_add(&b, pixels, size);
    seed_add_buffer(&b);
}

static void add_png_chunk(struct buffer *b, const char *name_and_content, size_t size) {
    add_big_endian(b, 4, size - 4);
    buffer_add(b, name_and_content, size);
    add_big_endian(b, 4, 0);
}
#define ADD_CHUNK(b, literal) add_png_chunk(b, literal, sizeof(literal) - 1)

static void seed_pngs(void) {
    struct buffer b = {0};
    ADD(&b, "\x89PNG\r\n\x1a\n");
    ADD_CHUNK(&b, "acTL\0\0\0\2\0\0\0\0");
    ADD_CHUNK(&b, "gAMA\0\0\xb1\x8f");
    ADD_CHUNK(&b, "cHRM\0\0z&\0\0\x80\x84\0\0\xfa\0\0\0\x80\xe8\0\0u0\0\0\xea`\0\0:\x98\0\0\x17p");
    ADD_CHUNK(&b, "tEXtRaw profile type exif\0\nexif\n8\n49492a00\n08000000");
    ADD_CHUNK(&b, "iTXtXML:com.adobe.xmp\0\0\0en\0\0<a/>");
    seed_add(b.bytes, b.size);
    ADD_CHUNK(&b, "iCCPname\0\0\x78\1\1\6\0\xf9\xff\0\0\0\6ab");
    ADD_CHUNK(&b, "eXIfMM\0*\0\0\0\x08\0\0");
    ADD_CHUNK(&b, "fdAT\0\0\0\1");
    seed_add_buffer(&b);
}

static void seed_webp(const struct buffer *exif) {
    static const char frame[] = "\0\0\0\0\0\0\2\0\0\1\0\0\0\0\0\0VP8L\6\0\0\0\x2f\2\x40\0\0\0";
    struct buffer form = {0};
    ADD(&form, "WEBP");
    add_riff_chunk(&form, "VP8X", "\x2e\0\0\0\2\0\0\1\0\0", 10);
    add_riff_chunk(&form, "ICCP", "abc", 3);
    add_riff_chunk(&form, "ANMF", frame, sizeof frame - 1);
    add_riff_chunk(&form, "EXIF", exif->bytes, exif->size);
    add_riff_chunk(&form, "XMP ", "<a/>", 4);
    struct buffer b = {0};
    add_riff_chunk(&b, "RIFF", form.bytes, form.size);
    seed_add_buffer(&b);
    buffer_release(&form);
}

#define JPEG_HEADER "\xff\xd8\xff\xe0\0\2\xff\xc0\0\x11\x08\1\0\2\0\3"

static void seed_raws(const struct buffer *exif) {
    struct buffer b = {0};
    ADD(&b, "\0\0\0\x10"
            "ftypcrx \0\0\0\1");
    add_big_endian(&b, 4, exif->size + 40);
    ADD(&b, "moov");
    add_big_endian(&b, 4, exif->size + 32);
    ADD(&b, "uuid0123456789abcdef");
    add_big_endian(&b, 4, exif->size + 8);
    ADD(&b, "CMT2");
    buffer_add(&b, exif->bytes, exif->size);
    seed_add_buffer(&b);

    ADD(&b, "FUJIFILMCCD-RAW ");
    while (b.size < 84) ADD(&b, " ");
    add_big_endian(&b, 4, 88);
    ADD(&b, "\xff\xd8\xff\xe1\0\0"
            "Exif\0\0");
    buffer_add(&b, exif->bytes, exif->size);
    seed_add_buffer(&b);

    ADD(&b, "IIRO");
    buffer_add(&b, exif->bytes + 4, exif->size - 4);
    ADD(&b, JPEG_HEADER JPEG_HEADER);
    seed_add_buffer(&b);

    SEED("II*\0\x08\0\0\0\4\0\6\1\3\0\1\0\0\0\6\0\0\0\x11\1\4\0\1\0\0\0\x3e\0\0\0"
         "\x4a\1\4\0\1\0\0\0\x08\0\0\0\x12\xc6\1\0\4\0\0\0\1\4\0\0\0\0\0\0" JPEG_HEADER);
    SEED("FOVb" JPEG_HEADER "SECd\x14\0\0\0");
    SEED("II\x1a\0\0\0HEAPCCDR" JPEG_HEADER "\1\0\0\0");
    SEED("\0MRM\0\0\0\x20\0PRD\0\0\0\x18version.\0\2\0\2\0\2\0\2\x0c");
}

/* 4 x 2 pixels in two channels, with a profile and a layer. */
static void seed_psd(uint32_t version, uint32_t mode, uint32_t bits, const char *pixels,
                     size_t size) {
    struct buffer b = {0};
    ADD(&b, "8BPS");
    add_big_endian(&b, 2, version);
    ADD(&b, "\0\0\0\0\0\0\0\2\0\0\0\2\0\0\0\4");
    add_big_endian(&b, 2, bits);
    add_big_endian(&b, 2, mode);
    ADD(&b, "\0\0\0\0\0\0\0\x0e"
            "8BIM\4\x0f\0\0\0\0\0\2ab");
    add_big_endian(&b, 4 * (size_t)version, 4 * version + 2);
    add_big_endian(&b, 4 * (size_t)version, 2);
    ADD(&b, "\xff\xff");
    buffer_add(&b, pixels, size);
    seed_add_buffer(&b);
}

static void add_seeds(void) {
    seed_bmp(1, 0, "red\0tan\0sky", "\xa0\0\0\0\x50\0\0\0", 8);
    seed_bmp(4, 2, "red\0tan\0sky", "\2\x12\0\2\1\0\0\0\0\3\x12\x10\0\1", 14);
    seed_bmp(8, 1, "red\0tan\0sky", "\4\1\0\0\0\3\0\1\2\0\0\1", 12);
    seed_bmp(16, 3, "\0\xf8\0\0\xe0\7\0\0\x1f\0\0", "0123456789abcdef", 16);
    seed_bmp(32, 0, "red\0tan\0sky", "0123456789abcdef0123456789abcdef", 32);
    SEED("GIF89a\1\0\1\0\x80\0\0redtan!\xf9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;");
    SEED("\xff\xd8\xff\xe1\0\x12"
         "Exif\0\0MM\0*\0\0\0\x08\0\0\xff\xe2\0\x12ICC_PROFILE\0\1\1ab"
         "\xff\xc0\0\x0b\x08\0\2\0\3\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0\0\xff\xd9");
    SEED("\xef\xbb\xbf <?xml?><svg><html>");
    SEED("%PDF-1.4\n");
    SEED("\x1a\x45\xdf\xa3\x80");
    seed_pngs();
    seed_psd(1, 1, 8, "\0\1\0\2\0\5\0\2\0\2\xfdx\3wxyz\xfdy\xfdz", 21);
    seed_psd(1, 0, 1, "\0\0xy", 4);
    seed_psd(2, 2, 32, "\0\0ghijklmnopqrstuvghijklmnopqrstuv", 34);
    struct buffer exif = block_of_exif();
    seed_webp(&exif);
    seed_raws(&exif);
    seed_add_buffer(&exif);
}

const struct target target = {add_seeds, check, .rounds = 20000};
