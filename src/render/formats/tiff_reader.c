#include "render/formats/tiff_reader.h"

#include <errno.h>
#include <stdio.h>

enum { PREVIEWS_MAX = 8 };

static tmsize_t on_read(thandle_t reader, void *to, tmsize_t size) {
    struct tiff_reader *r = reader;
    size_t count = source_copy(&r->decoding->source, r->offset, to, (size_t)size);
    if (count < (size_t)size) r->ran_out = true;
    r->offset += count;
    return (tmsize_t)count;
}

static tmsize_t on_write(UNUSED thandle_t reader, UNUSED void *from, UNUSED tmsize_t size) {
    return -1;
}

static toff_t on_size(thandle_t reader) {
    const struct tiff_reader *r = reader;
    return r->decoding->source.size;
}

static toff_t on_seek(thandle_t reader, toff_t offset, int whence) {
    struct tiff_reader *r = reader;
    if (whence == SEEK_CUR) offset += r->offset;
    if (whence == SEEK_END) offset += on_size(r);
    r->offset = offset;
    return offset;
}

static int on_close(UNUSED thandle_t reader) {
    return 0;
}

/* Both handlers return 1, or libtiff would go on to print the message. */
PRINTF_LIKE(4, 0)
static int on_error(UNUSED TIFF *tiff, void *reader, UNUSED const char *module, const char *format,
                    va_list arguments) {
    struct tiff_reader *r = reader;
    if (errno == ENOMEM) r->out_of_memory = true;
    if (!r->message[0]) vsnprintf(r->message, sizeof r->message, format, arguments);
    return 1;
}

static int on_warning(UNUSED TIFF *tiff, UNUSED void *reader, UNUSED const char *module,
                      UNUSED const char *format, UNUSED va_list arguments) {
    return 1;
}

static bool is_preview(TIFF *tiff) {
    uint32_t type = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
    return type & FILETYPE_REDUCEDIMAGE;
}

bool tiff_reader_open(struct tiff_reader *r, struct decoding *d) {
    *r = (struct tiff_reader){.decoding = d};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return decoding_out_of_memory(d);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, r);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, r);
    errno = 0;
    /* "m" turns off mmap, and "D" defers loading the tables of strips until the size has been
     * checked. */
    r->tiff = TIFFClientOpenExt("TIFF", "rmD", r, on_read, on_write, on_seek, on_close, on_size,
                                NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!r->tiff || r->ran_out) return tiff_reader_fail(r);

    for (int i = 0; i < PREVIEWS_MAX && is_preview(r->tiff) && !TIFFLastDirectory(r->tiff); i++) {
        if (!TIFFReadDirectory(r->tiff)) return tiff_reader_fail(r);
    }
    r->message[0] = '\0';
    return true;
}

void tiff_reader_close(struct tiff_reader *r) {
    if (r->tiff) TIFFClose(r->tiff);
}

bool tiff_reader_fail(struct tiff_reader *r) {
    if (r->ran_out) return decoding_truncated(r->decoding);
    if (r->out_of_memory) return decoding_out_of_memory(r->decoding);
    return decoding_corrupt(r->decoding, r->message[0] ? r->message : "it is not a valid TIFF");
}
