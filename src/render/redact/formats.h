/* The redaction rules of each file format, for use within redact/. Each function walks a file and
 * adds to the plan the parts that are known to hold no location. It returns false if it does not
 * understand the file well enough to be sure, and the file then gets no redaction. */
#pragma once

#include "render/formats/box.h"
#include "render/redact/plan.h"

MUST_USE bool plan_jpeg(struct plan *p);
MUST_USE bool plan_png(struct plan *p);
MUST_USE bool plan_webp(struct plan *p);
MUST_USE bool plan_gif(struct plan *p);
MUST_USE bool plan_tiff(struct plan *p);
MUST_USE bool plan_jxl(struct plan *p);
MUST_USE bool plan_heif(struct plan *p);
MUST_USE bool plan_movie(struct plan *p);

/* Plans a block of EXIF, with or without "Exif\0\0" before it. Whatever cannot be parsed is
 * zeroed. */
void plan_exif(struct plan *p, uint64_t start, uint64_t end);

/* Plans EXIF as HEIF and JPEG XL store it: after a 32-bit offset to its TIFF header. */
void plan_exif_item(struct plan *p, uint64_t start, uint64_t end);

/* Keeps the images that a HEIF `meta` box points to, and plans its EXIF. */
MUST_USE bool plan_items(struct plan *p, struct box meta);

/* Keeps the video frames or audio samples that a track's `stbl` box points to. */
MUST_USE bool plan_samples(struct plan *p, struct box stbl, bool is_audio);
