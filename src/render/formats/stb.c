#include "render/formats/stb.h"

#include <stb/stb_image.h>

#include "base/text.h"

struct cursor {
    struct source *source;
    int64_t offset;
    int64_t zeroed_offset;
};

static int on_read(void *context, char *to, int size) {
    struct cursor *c = context;
    int count = (int)source_copy(c->source, (uint64_t)c->offset, to, (size_t)size);
    int64_t zeroed = c->zeroed_offset - c->offset;
    if (zeroed >= 0 && zeroed < count) to[zeroed] = 0;
    c->offset += count;
    return count;
}

static void on_skip(void *context, int count) {
    struct cursor *c = context;
    c->offset += count;
}

static int is_at_end(void *context) {
    const struct cursor *c = context;
    return (uint64_t)c->offset >= c->source->size;
}

static bool record_failure(struct decoding *d) {
    const char *why = stbi_failure_reason();
    if (text_equal(why, "outofmem")) return decoding_out_of_memory(d);
    if (text_equal(why, "too large")) {
        return decoding_too_large(d, "a GIF may unpack to 2 GiB");
    }
    return decoding_corrupt(d, why && *why ? why : "its pixels cannot be unpacked");
}

bool stb_decode(struct decoding *d, struct canvas *canvas, int64_t zeroed_offset) {
    static const stbi_io_callbacks callbacks = {on_read, on_skip, is_at_end};
    struct cursor cursor = {.source = &d->source, .zeroed_offset = zeroed_offset};
    int width;
    int height;
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &cursor, &width, &height, NULL,
                                               d->raster.layout == LAYOUT_RGBA ? 4 : 3);
    if (!pixels) return record_failure(d);

    bool as_described = (uint32_t)width == d->size.width && (uint32_t)height == d->size.height;
    if (as_described) decoding_deliver(d, canvas, pixels);
    stbi_image_free(pixels);
    return as_described || decoding_corrupt(d, "its header gives two sizes");
}
