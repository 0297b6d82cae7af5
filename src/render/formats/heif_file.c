#include "render/formats/heif_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "render/formats/box.h"
#include "render/formats/heif_meta.h"

enum { META_MAX_BYTES = 4 * MIB };

/* An image sequence has its frames in a track, beside its still picture. A motion photo may have a
 * track too, so the track counts only if the file's brand is that of a sequence. */
static int64_t count_frames(struct box file) {
    enum { BRAND_AT = 8, SAMPLE_COUNT_AT = 8 };
    static const char *const brands[] = {"avis", "hevc", "hevx", "msf1"};
    for (size_t i = 0; i < COUNT(brands); i++) {
        if (!box_has_code(file, BRAND_AT, brands[i])) continue;
        struct box sizes = box_find(file, "moov/trak/mdia/minf/stbl/stsz");
        return (int64_t)box_number(sizes, SAMPLE_COUNT_AT, 4);
    }
    return 1;
}

static bool copy_meta(struct heif_file *f, struct decoding *d, uint64_t offset, uint64_t size) {
    if (size > META_MAX_BYTES) return decoding_too_large(d, "a HEIF header may have 4 MiB");
    f->meta = calloc(size + 1, 1);
    if (!f->meta) return decoding_out_of_memory(d);
    f->meta_offset = offset;
    f->meta_size = source_copy(f->source, offset, f->meta, size);
    heif_put_sizes_first(f->meta, f->meta_size);
    f->orientation = heif_extract_orientation(f->meta, f->meta_size);
    f->tiles = heif_trim_references(f->meta, f->meta_size);
    return true;
}

bool heif_file_open(struct heif_file *f, struct decoding *d) {
    *f = (struct heif_file){.source = &d->source};
    struct box rest = box_of_source(&d->source);
    d->frames = count_frames(rest);

    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&rest, &box); i++) {
        bool is_meta = text_equal(box.type, "meta");
        bool is_data = text_equal(box.type, "mdat");
        if (f->meta && (is_meta || text_equal(box.type, "ftyp"))) break; /* an appended file */
        if (box.is_cut && (is_data || !f->meta)) return decoding_truncated(d);
        if (is_meta && !copy_meta(f, d, box.start, box_bytes(box))) return false;
        if (is_data) f->data_bytes += box_bytes(box);
        if (is_data || is_meta) f->end = box.end;
    }
    if (f->meta) return decoding_check_frames(d, d->frames);
    if (d->frames > 1) return decoding_unsupported(d, "a HEIF sequence without a still picture");
    bool is_at_end = box_bytes(rest) < BOX_HEADER_MAX_BYTES;
    return is_at_end ? decoding_truncated(d) : decoding_corrupt(d, "it has no HEIF header");
}

void heif_file_close(struct heif_file *f) {
    free(f->meta);
}

static int64_t on_tell(void *file) {
    const struct heif_file *f = file;
    return (int64_t)f->position;
}

static int on_read(void *to, size_t size, void *file) {
    struct heif_file *f = file;
    uint64_t start = f->position;
    if (size > f->end - start || source_copy(f->source, start, to, size) < size) return -1;
    f->position += size;

    uint64_t first = LARGER(start, f->meta_offset);
    uint64_t last = SMALLER(f->position, f->meta_offset + f->meta_size);
    if (first < last) {
        memcpy((uint8_t *)to + (first - start), f->meta + (first - f->meta_offset), last - first);
    }
    return 0;
}

static int on_seek(int64_t position, void *file) {
    struct heif_file *f = file;
    f->position = SMALLER((uint64_t)position, f->end);
    return f->position == (uint64_t)position ? 0 : -1;
}

static enum heif_reader_grow_status on_wait(int64_t size, void *file) {
    const struct heif_file *f = file;
    return (uint64_t)size <= f->end ? heif_reader_grow_status_size_reached
                                    : heif_reader_grow_status_size_beyond_eof;
}

const struct heif_reader heif_file_reader = {.reader_api_version = 1,
                                             .get_position = on_tell,
                                             .read = on_read,
                                             .seek = on_seek,
                                             .wait_for_file_size = on_wait};
