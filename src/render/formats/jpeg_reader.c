#include "render/formats/jpeg_reader.h"

#include <jerror.h>

#define QUOTED(text) #text
#define NUMBER_TEXT(macro) QUOTED(macro)

static struct jpeg_reader *reader_of(void *info) {
    return CONTAINER_OF(info, struct jpeg_reader, info);
}

static bool record_failure(struct jpeg_reader *r) {
    struct decoding *d = r->decoding;
    if (r->ran_out) return decoding_truncated(d);

    char message[JMSG_LENGTH_MAX];
    switch (r->errors.msg_code) {
    case JERR_OUT_OF_MEMORY:
        return decoding_out_of_memory(d);
    case JERR_BAD_PRECISION:
        return decoding_unsupported(d, "a JPEG with more than 8 bits a sample");
    case JERR_SOF_UNSUPPORTED:
        return decoding_unsupported(d, "a lossless or hierarchical JPEG");
    case JERR_IMAGE_TOO_BIG:
        return decoding_set_size(d, r->info.image_width, r->info.image_height) &&
               decoding_too_large(d, "a side of a JPEG may have 65500 pixels");
    default:
        r->errors.format_message((j_common_ptr)&r->info, message);
        return decoding_corrupt(d, message);
    }
}

static void on_error(j_common_ptr info) {
    record_failure(reader_of(info));
    longjmp(reader_of(info)->on_failure, 1);
}

/* The warnings listed here are harmless. Any other is treated as an error, since libjpeg would
 * carry on and paint grey or garbage. */
static void on_message(j_common_ptr info, int trace_level) {
    if (trace_level >= 0) return;
    switch (info->err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_EXTRANEOUS_DATA:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
        return;
    default:
        on_error(info);
    }
}

static void on_progress(j_common_ptr info) {
    struct jpeg_reader *r = reader_of(info);
    if (r->info.input_scan_number <= JPEG_MAX_SCANS) return;
    decoding_too_large(r->decoding, "a JPEG may have " NUMBER_TEXT(JPEG_MAX_SCANS) " scans");
    longjmp(r->on_failure, 1);
}

/* Refills libjpeg's input. At the end of the file it supplies an end marker, and libjpeg warns if
 * it still needed data. */
static boolean on_input_empty(j_decompress_ptr info) {
    static const JOCTET end_marker[] = {0xff, JPEG_EOI};
    struct jpeg_reader *r = reader_of(info);
    size_t size;
    r->input.next_input_byte = source_some(&r->decoding->source, r->next_offset, &size);
    r->input.bytes_in_buffer = size;
    r->next_offset += size;
    if (size == 0) {
        if (!r->ran_out) r->ran_out_in_row = info->input_iMCU_row;
        r->ran_out = true;
        r->input.next_input_byte = end_marker;
        r->input.bytes_in_buffer = sizeof end_marker;
    }
    return TRUE;
}

/* Takes back the bytes that libjpeg has not yet read, so that the source's window may move. Returns
 * the offset of the first of them. */
static uint64_t take_back_input(struct jpeg_reader *r) {
    if (!r->ran_out) r->next_offset -= r->input.bytes_in_buffer;
    r->input.bytes_in_buffer = 0;
    return r->next_offset;
}

static void on_skip(j_decompress_ptr info, long count) {
    struct jpeg_reader *r = reader_of(info);
    if (count > 0) r->next_offset = take_back_input(r) + (uint64_t)count;
}

static void on_start_or_end(j_decompress_ptr info) {
    (void)info;
}

/* Notes where an APP1, APP2 or APP13 segment is, and skips it. libjpeg's own jpeg_save_markers
 * would keep every segment in memory, however many there are. */
static boolean on_segment(j_decompress_ptr info) {
    struct jpeg_reader *r = reader_of(info);
    struct source *source = &r->decoding->source;
    uint64_t offset = take_back_input(r);
    const uint8_t *head = source_peek(source, offset, 2);
    uint32_t size = head ? LARGER(big_endian(head, 2), 2) : 2;
    jpeg_segments_note(&r->segments, source, (struct jpeg_span){offset + 2, size - 2});
    r->next_offset += size;
    return TRUE;
}

void jpeg_reader_start(struct jpeg_reader *r, struct decoding *d) {
    r->decoding = d;
    r->info.err = jpeg_std_error(&r->errors);
    r->errors.error_exit = on_error;
    r->errors.emit_message = on_message;
    jpeg_create_decompress(&r->info);

    r->progress.progress_monitor = on_progress;
    r->info.progress = &r->progress;
    r->input = (struct jpeg_source_mgr){.init_source = on_start_or_end,
                                        .fill_input_buffer = on_input_empty,
                                        .skip_input_data = on_skip,
                                        .resync_to_restart = jpeg_resync_to_restart,
                                        .term_source = on_start_or_end};
    r->info.src = &r->input;
    jpeg_set_marker_processor(&r->info, JPEG_APP0 + 1, on_segment);
    jpeg_set_marker_processor(&r->info, JPEG_APP0 + 2, on_segment);
    jpeg_set_marker_processor(&r->info, JPEG_APP0 + 13, on_segment);
    jpeg_read_header(&r->info, TRUE);

    take_back_input(r);
    if (!jpeg_segments_read(&r->segments, d)) longjmp(r->on_failure, 1);
}

void jpeg_reader_release(struct jpeg_reader *r) {
    jpeg_destroy_decompress(&r->info);
}

/* If the file ends inside a Huffman-coded scan, libjpeg has already warned. It does not warn if the
 * file ends inside an arithmetic-coded scan or between two scans, so those cases are checked
 * here. */
bool jpeg_reader_saw_everything(const struct jpeg_reader *r) {
    const struct jpeg_decompress_struct *info = &r->info;
    if (!r->ran_out) return true;
    if (info->arith_code && r->ran_out_in_row + 1 < info->total_iMCU_rows) return false;

    for (int c = 0; c < info->num_components; c++) {
        bool had_a_scan = info->comp_info[c].quant_table != NULL;
        if (!had_a_scan) return false;
        for (int i = 0; info->progressive_mode && i < DCTSIZE2; i++) {
            bool has_every_bit = info->coef_bits[c][i] == 0;
            if (!has_every_bit) return false;
        }
    }
    return true;
}
