/* Redacts PNG and WebP. A chunk that is not listed here has its content zeroed and its type changed
 * to one that decoders skip. */
#include <zlib.h>

#include "render/redact/formats.h"
#include "render/redact/redact.h"

#define PNG_CHUNKS \
    "IHDR,PLTE,IDAT,IEND,tRNS,bKGD,sBIT,pHYs,tIME,acTL,fcTL,fdAT," \
    "cHRM,gAMA,iCCP,sRGB,cICP,mDCV,mDCv,cLLI,cLLi"
#define PNG_ZEROED_CHUNK "veIl" /* a made-up type; its case marks it as optional and private */
#define WEBP_CHUNKS "VP8 ,VP8L,ALPH,ANIM,ICCP"

enum { HEAD_BYTES = 8, CRC_BYTES = 4, VP8X_BYTES = 10, VP8X_HAS_XMP = 4, FRAME_HEAD_BYTES = 16 };

/* Replaces a PNG chunk's checksum with that of the redacted chunk. `start` is the offset of its
 * type, and `end` that of the checksum. */
static void patch_crc(struct plan *p, uint64_t start, uint64_t end) {
    plan_keep(p, end, 0);
    struct redaction redaction = plan_finish(p);
    uLong crc = 0;
    uint8_t block[16 * KIB];
    p->has_failed |= redaction.size == 0;
    for (uint64_t at = start; at < end && plan_step(p); at += sizeof block) {
        size_t size = source_copy(&p->source, at, block, (size_t)SMALLER(end - at, sizeof block));
        redaction_apply(redaction, (int64_t)at, block, size);
        crc = crc32(crc, block, (uInt)size);
    }
    redaction_release(&redaction);
    put_number(block, CRC_BYTES, ORDER_BIG, crc);
    plan_patch(p, end, block, CRC_BYTES);
}

bool plan_png(struct plan *p) {
    plan_keep(p, 0, 8);
    for (uint64_t at = 8; plan_step(p);) {
        uint64_t end = at + HEAD_BYTES + plan_number(p, at, 4, ORDER_BIG);
        plan_keep(p, at, HEAD_BYTES);
        if (plan_says_one_of(p, at + 4, PNG_CHUNKS)) {
            plan_keep(p, at + HEAD_BYTES, end + CRC_BYTES - at - HEAD_BYTES);
        } else {
            if (PLAN_SAYS(p, at + 4, "eXIf"))
                plan_exif(p, at + HEAD_BYTES, end);
            else
                plan_patch(p, at + 4, PNG_ZEROED_CHUNK, 4);
            patch_crc(p, at + 4, end);
        }
        if (PLAN_SAYS(p, at + 4, "IEND")) return true;
        at = end + CRC_BYTES;
    }
    return false;
}

/* Keeps WebP's VP8X chunk, but clears the flag that announces XMP, since the XMP is zeroed. */
static void plan_features(struct plan *p, uint64_t start) {
    uint8_t flags = (uint8_t)(plan_number(p, start, 1, ORDER_LITTLE) & ~(unsigned)VP8X_HAS_XMP);
    plan_keep(p, start, VP8X_BYTES);
    plan_patch(p, start, &flags, 1);
}

/* An animation frame (ANMF) is a short header followed by more chunks. The loop steps over the
 * header alone, and so visits those chunks too. */
bool plan_webp(struct plan *p) {
    uint64_t file_end = HEAD_BYTES + plan_number(p, 4, 4, ORDER_LITTLE);
    plan_keep(p, 0, 12);
    for (uint64_t at = 12; at + HEAD_BYTES <= file_end && plan_step(p);) {
        uint64_t start = at + HEAD_BYTES;
        uint64_t size = plan_number(p, at + 4, 4, ORDER_LITTLE);
        if (size > file_end - start) return false;
        plan_keep(p, at, HEAD_BYTES);
        if (PLAN_SAYS(p, at, "ANMF")) {
            size = FRAME_HEAD_BYTES;
            plan_keep(p, start, size);
        } else if (plan_says_one_of(p, at, WEBP_CHUNKS)) {
            plan_keep(p, start, SMALLER(size + size % 2, file_end - start));
        } else if (PLAN_SAYS(p, at, "VP8X") && size == VP8X_BYTES) {
            plan_features(p, start);
        } else if (PLAN_SAYS(p, at, "EXIF")) {
            plan_exif(p, start, start + size);
        } else {
            plan_patch(p, at, "JUNK", 4);
        }
        at = start + size + size % 2;
    }
    plan_keep(p, file_end, 0);
    return true;
}
