#include "render/redact/redact.h"

#include <stdlib.h>

#include "base/text.h"
#include "render/redact/formats.h"

/* BMP has no field for a location, so the whole file is kept. It is refused if its size differs
 * from the one in its header, since anything could have been appended. */
static bool plan_bmp(struct plan *p) {
    plan_keep(p, 0, p->source.size);
    return plan_number(p, 2, 4, ORDER_LITTLE) == p->source.size;
}

static const struct {
    const char *content_type;
    bool (*plan)(struct plan *);
} formats[] = {
    {"image/jpeg", plan_jpeg},  {"image/png", plan_png},   {"image/webp", plan_webp},
    {"image/gif", plan_gif},    {"image/bmp", plan_bmp},   {"image/tiff", plan_tiff},
    {"image/jxl", plan_jxl},    {"image/heic", plan_heif}, {"image/heif", plan_heif},
    {"image/avif", plan_heif},  {"video/mp4", plan_movie}, {"video/quicktime", plan_movie},
    {"video/3gpp", plan_movie},
};

struct redaction redaction_of_file(int fd, const char *content_type) {
    struct redaction redaction = {0};
    struct plan *p = plan_open(fd);
    for (size_t i = 0; p && i < COUNT(formats); i++) {
        if (text_equal(formats[i].content_type, content_type) && formats[i].plan(p))
            redaction = plan_finish(p);
    }
    plan_close(p);
    return redaction;
}

void redaction_release(struct redaction *redaction) {
    free((void *)redaction->bytes);
    *redaction = (struct redaction){0};
}
