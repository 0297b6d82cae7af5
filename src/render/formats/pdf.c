/* The decoder for PDF, which never parses one. The first render asks the server to have pdftoppm
 * draw a page, and the second finds that picture in limits->outputs_fd. */
#include "render/decoder.h"
#include "render/image/ppm.h"

/* Enough for nearly any page. If it is not, the server runs the render again with more. */
#define PROGRAM_MEMORY_BYTES (128 * MIB)

struct pdf {
    struct source output; /* of pdftoppm */
    struct ppm page;
};

static bool fail_without_page(struct decoding *d) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_CORRUPT,
                "The document is damaged: its page cannot be drawn.");
    return false;
}

static bool probe(struct decoding *d) {
    struct pdf *pdf = d->state;
    if (d->limits->only_metadata) return true;
    if (d->limits->progress.page_runs == 0) {
        d->needs_bytes = LARGER(PROGRAM_MEMORY_BYTES, d->limits->memory_bytes);
        d->program_step.program = PROGRAM_PAGE;
        return false;
    }
    source_init(&pdf->output, d->limits->outputs_fd);
    /* pdftoppm rounds a page's size up. */
    if (!ppm_read_header(&pdf->output, 0, RENDER_PAGE_SIDE + 1, &pdf->page))
        return fail_without_page(d);
    d->raster = raster_of(LAYOUT_RGB, pdf->page.size);
    return decoding_set_size(d, pdf->page.size.width, pdf->page.size.height);
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct pdf *pdf = d->state;
    return ppm_deliver(&pdf->output, pdf->page, canvas) || fail_without_page(d);
}

const struct decoder pdf_decoder = {
    .state_bytes = sizeof(struct pdf),
    .probe = probe,
    .decode = decode,
};
