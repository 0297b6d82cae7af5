/* Each of these walks one format, and keeps the parts that it knows to hold no location. False
 * means that it cannot vouch for the file. Private to veil/. */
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

/* A block of EXIF, with or without "Exif\0\0" before it. What makes no sense stays blank. */
void plan_exif(struct plan *p, uint64_t start, uint64_t end);

/* The same as HEIF and JPEG XL store it: led by the distance to its TIFF header. */
void plan_exif_item(struct plan *p, uint64_t start, uint64_t end);

/* The data to which a `meta` box of HEIF points, and to which the `stbl` box of a track does. */
MUST_USE bool plan_items(struct plan *p, struct box meta);
MUST_USE bool plan_samples(struct plan *p, struct box stbl, bool is_valid);
