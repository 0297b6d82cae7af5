/* Fuzzes redaction. The redaction of any file must be valid, and any bytes that pass as a valid
 * redaction must stay within the block that they are applied to. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "outline.h"
#include "reading.h"
#include "render/file_type.h"
#include "render/redact/redact.h"

#define SECRET "Atlantis"

/* The same bytes come out however the file is cut into blocks. The caller frees them. */
static uint8_t *apply(struct redaction redaction, const uint8_t *bytes, size_t size) {
    size_t kept = (size_t)redaction_kept_bytes(redaction);
    REQUIRE(kept > 0 && kept <= size);
    uint8_t *whole = exact_copy(bytes, kept);
    redaction_apply(redaction, 0, whole, kept);
    for (size_t at = 0; at < kept;) {
        size_t count = split_next(SPLIT_UNEVENLY, bytes + at, kept - at);
        uint8_t *block = exact_copy(bytes + at, count);
        redaction_apply(redaction, (int64_t)at, block, count);
        REQUIRE(memcmp(block, whole + at, count) == 0);
        free(block);
        at += count;
    }
    return whole;
}

static struct redaction redaction_of(const uint8_t *bytes, size_t size) {
    struct source *source = &reading_start(bytes, size)->source;
    return redaction_of_file(source->fd, file_type_of(source).content_type);
}

static void check(const uint8_t *bytes, size_t size) {
    struct redaction forged = {bytes, size};
    if (redaction_is_valid(forged, (int64_t)size)) free(apply(forged, bytes, size));

    struct redaction redaction = redaction_of(bytes, size);
    if (redaction.size == 0) return;
    REQUIRE(redaction.size <= REDACTION_MAX_BYTES && redaction_is_valid(redaction, (int64_t)size));
    free(apply(redaction, bytes, size));
    redaction_release(&redaction);
}

/* Adds a seed, after checking that its redaction removes SECRET and keeps "dots", which stands for
 * the pixels. */
static void seed_file(const void *bytes, size_t size) {
    struct redaction redaction = redaction_of(bytes, size);
    REQUIRE(redaction.size > 0 && memmem(bytes, size, SECRET, strlen(SECRET)));
    uint8_t *redacted = apply(redaction, bytes, size);
    REQUIRE(!memmem(redacted, (size_t)redaction_kept_bytes(redaction), SECRET, strlen(SECRET)));
    REQUIRE(memmem(redacted, (size_t)redaction_kept_bytes(redaction), "dots", 4));
    seed_add(bytes, size);
    free(redacted);
    redaction_release(&redaction);
}
#define FILE_OF(literal) seed_file(literal, sizeof(literal) - 1)

static void seed_boxes(const char *outline, size_t size) {
    struct buffer b = {0};
    add_boxes(&b, outline, size);
    seed_file(b.bytes, b.size);
    buffer_release(&b);
}
#define BOXES(literal) seed_boxes(literal, sizeof(literal) - 1)

/* 76 bytes: an orientation, a description, and a directory with a version. */
#define EXIF \
    "MM\0*\0\0\0\x08\0\3\1\x12\0\3\0\0\0\1\0\6\0\0\1\x0e\0\2\0\0\0\x08\0\0\0\x44" \
    "\x87\x69\0\4\0\0\0\1\0\0\0\x32\0\0\0\0\0\1\x90\0\0\7\0\0\0\0040232\0\0\0\0" SECRET

/* A track whose only chunk is at the offset `place`. */
#define TRACK(handler, codec, sizes, place) \
    "[trak[tkhd~1][mdia[hdlr~2" handler "][minf[stbl[stsd~2[" codec "]][stsc~1#\1#\1#\2#\1]" \
    "[stsz~1" sizes "][stco~1#\1#" place "]]]]]"

static void add_seeds(void) {
    FILE_OF("\xff\xd8\xff\xe0\0\x07JFIF\0\xff\xe1\0\x54"
            "Exif\0\0" EXIF "\xff\xfe\0\x0a" SECRET "\xff\xda\0\2do\xff\0dots\xff\xd9" SECRET);
    FILE_OF("\x89PNG\r\n\x1a\n\0\0\0\x4c"
            "eXIf" EXIF "....\0\0\0\x08tEXt" SECRET "....\0\0\0\4IDATdots....\0\0\0\0IEND....");
    FILE_OF("RIFF\x9e\0\0\0WEBPVP8X\x0a\0\0\0\x0c.........ANMF\x1c\0\0\0................"
            "VP8 \4\0\0\0dotsEXIF\x4c\0\0\0" EXIF "XMP \x08\0\0\0" SECRET);
    FILE_OF("GIF89a\1\0\1\0\x80\0\0......!\xfe\x08" SECRET "\0,\0\0\0\0\1\0\1\0\0\2\4dots\0;");
    FILE_OF("II*\0\x14\0\0\0dots" SECRET "\3\0\x0e\1\2\0\x08\0\0\0\x0c\0\0\0"
            "\x11\1\4\0\1\0\0\0\x08\0\0\0\x17\1\4\0\1\0\0\0\4\0\0\0\0\0\0\0");
    BOXES("[JXL \r\n\x87\n][ftypjxl ][Exif~1" EXIF "][xml " SECRET "][jxlcdots]");
    BOXES("[ftypheic][mdatdots" SECRET "][meta~1"
          "[iinf~1\0\3[infe\2#\0\1\0\0hvc1][infe\2#\0\2\0\0mime][infe\2#\0\3\0\0Exif]]"
          "[iloc\1#\x44\0\0\3\0\1~1\0\1#\x14#\4\0\2~1\0\1#\x18#\x08\0\3\0\1\0\0\0\1~1#\x50]"
          "[iprp[ipco[ispe~3][udes" SECRET "]]][idat~1" EXIF "]][mpvd" SECRET "]");
    BOXES("[ftypqt  ][mdatdots" SECRET "beep][moov[mvhd~1][udta" SECRET "]" /* */
          TRACK("vide", "avc1", "~1#\2#\1#\3", "\x14")                      /* */
          TRACK("meta", "gpmd", "#\4#\2", "\x18")                           /* */
          TRACK("soun", "sowt~4\0\1\0\x10", "#\1#\2", "\x20") "]");
    BOXES("[ftypisom][moov[mvex[trex~2]]][uuid" SECRET "][moof[traf[trun~2]]][mdatdots]");

    /* An encoded redaction that keeps 40 bytes, zeroes one range and patches another. */
    SEED("\0\0\0\0\0\0\0\x28\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\x09"
         "\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0\4free");
}

const struct target target = {add_seeds, check, .rounds = 10000};
