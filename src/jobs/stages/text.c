/* The text stage. It reads the words in a picture or a PDF.
 *
 *     picture:  the largest lines of its thumbnail -> those of the original -> the whole picture
 *     PDF:      its text layer -> each page that has none
 *
 * A render looks for lines too, so a new photo without text gets no job at all. A picture goes only
 * as far as it must: a sign is done after the first step, which is the quickest by far. */
#include "app/photos/text.h"

#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/text.h"
#include "jobs/stages/ocr_run.h"
#include "store/photos/derived_files.h"
#include "store/photos/texts.h"
#include "store/queue/changes.h"
#include "workers/poppler.h"

#define TEXT_LAYER_TIMEOUT_MS (5 * MINUTE_MS)

struct text_job {
    struct ocr_run run;
    bool has_ocr;
    const char *text; /* NULL until something has been read */

    /* For a picture. */
    struct blob thumbnail;
    enum text_hint hint;

    /* For a PDF. */
    struct poppler poppler;
    struct launch launch;
    char *later_pages; /* of the text layer */
    const char *page_layer;
    int64_t next_page;
    int pages_read_by_ocr;
    struct buffer pages;
};
_Static_assert(offsetof(struct text_job, run) == 0, "ocr_run.c takes job->state for the run");

static const struct settings *settings_of(const struct job *job) {
    return job->services->library->settings;
}

static bool is_document(const struct version *v) {
    return v->picture.kind == KIND_DOCUMENT;
}

static bool is_enabled(const struct settings *settings) {
    return poppler_is_installed() || text_ocr_is_available(settings);
}

static bool is_needed(const struct version *v) {
    return v->status == STATUS_READY && v->picture.kind != KIND_VIDEO;
}

static bool is_spared(const struct settings *settings, const struct version *v) {
    if (is_document(v)) return !poppler_is_installed();
    return text_is_ruled_out(settings, v) || !text_ocr_is_available(settings);
}

static const char *abilities(struct arena *a, const struct settings *settings) {
    struct tesseract tesseract;
    const char *pdf = poppler_is_installed() ? "pdf " : "";
    if (settings->ocr == OCR_NEVER || !tesseract_find(&tesseract, &settings->ocr_languages))
        return pdf;
    for (char *plus; (plus = strchr(tesseract.languages, '+'));) *plus = ' ';
    return arena_printf(a, "%s%s%s ", pdf, settings->ocr == OCR_ALWAYS ? "always " : "",
                        tesseract.languages);
}

static void start_run(struct job *job, struct ocr_request request, void (*done)(struct job *)) {
    struct text_job *t = job->state;
    t->run.done = done;
    ocr_run_start(&t->run, request);
}

static bool has_failed(const struct job *job) {
    return job->failure.class != FAILURE_NONE;
}

static void on_picture_read(struct job *job) {
    struct text_job *t = job->state;
    t->text = reading_merge(&job->arena, t->run.reading.text, t->text);
    job_finish(job);
}

static void read_whole_picture(struct job *job) {
    start_run(job, (struct ocr_request){.purpose = OCR_PAGE}, on_picture_read);
}

/* Tesseract takes seconds for a whole photo, and overlooks the signs on it. What no camera has
 * taken is likely to be a scan or a screenshot. */
static bool is_read_whole(const struct job *job) {
    const struct text_job *t = job->state;
    if (text_is_read_without_hint(settings_of(job), &job->version)) return true;
    bool is_page = t->hint == HINT_MUCH_TEXT || t->run.hint == HINT_MUCH_TEXT;
    return *t->text && (is_page || !job->version.description.camera);
}

static void on_lines_read(struct job *job) {
    struct text_job *t = job->state;
    t->text = reading_merge(&job->arena, t->run.reading.text, t->text ? t->text : "");
    if (!has_failed(job) && is_read_whole(job)) {
        read_whole_picture(job);
    } else {
        job_finish(job);
    }
}

static void read_lines(struct job *job) {
    start_run(job, (struct ocr_request){.purpose = OCR_LINES}, on_lines_read);
}

static void on_thumbnail_read(struct job *job) {
    struct text_job *t = job->state;
    struct reading reading = t->run.reading;
    bool is_spared = t->run.needs_prominent_text && t->run.hint == HINT_NO_TEXT;
    if (t->hint == HINT_UNKNOWN) t->hint = t->run.hint;
    t->text = reading.text;
    t->run.uses_first_language = t->run.needs_prominent_text = false;
    close(job->fd);
    job->fd = -1;
    bool is_certain = *reading.text && !reading.has_doubt;
    if (has_failed(job) || is_spared || (is_certain && !is_read_whole(job))) {
        job_finish(job);
    } else {
        bool needs_lines = !is_read_whole(job) || !reading_is_good(reading);
        job_on_disk(job, job_open_bytes, needs_lines ? read_lines : read_whole_picture);
    }
}

static void read_picture(struct job *job) {
    struct text_job *t = job->state;
    if (!t->thumbnail.key) {
        read_lines(job);
        return;
    }
    t->run.uses_first_language = !t->run.tesseract.has_other_script;
    t->run.needs_prominent_text =
        t->hint == HINT_UNKNOWN && !text_is_read_without_hint(settings_of(job), &job->version);
    start_run(job, (struct ocr_request){.purpose = OCR_LINES}, on_thumbnail_read);
}

static void read_pages(struct job *job);

/* One page that cannot be drawn leaves the others worth reading. */
static void on_page_read(struct job *job) {
    struct text_job *t = job->state;
    if (job->failure.class == FAILURE_PERMANENT) job->failure = (struct failure){0};
    if (has_failed(job)) {
        job_finish(job);
        return;
    }
    buffer_printf(&t->pages, "%s\n\n",
                  reading_merge(&job->arena, t->page_layer, t->run.reading.text));
    read_pages(job);
}

static void read_pages(struct job *job) {
    struct text_job *t = job->state;
    while (t->later_pages && t->next_page < DOCUMENT_PAGES_MAX && t->pages.size < TEXT_MAX_BYTES) {
        struct ocr_request request = {.purpose = OCR_PAGE, .page = t->next_page++};
        t->page_layer = reading_tidy(&job->arena, strsep(&t->later_pages, "\f"));
        bool is_whole_page = t->later_pages != NULL;
        if (is_whole_page && t->has_ocr && t->pages_read_by_ocr < DOCUMENT_OCR_PAGES_MAX &&
            reading_is_sparse(t->page_layer)) {
            t->pages_read_by_ocr++;
            t->run.knows_direction = false;
            start_run(job, request, on_page_read);
            return;
        }
        buffer_printf(&t->pages, "%s\n\n", t->page_layer);
    }
    t->text = reading_tidy(&job->arena, t->pages.bytes);
    job_finish(job);
}

static void on_text_layer(struct launch *launch) {
    struct text_job *t = CONTAINER_OF(launch, struct text_job, launch);
    struct job *job = t->run.job;
    job->cpu_us += launch->cpu_us;
    if (!poppler_succeeded(launch, &job->failure)) {
        job_finish(job);
        return;
    }
    t->later_pages = arena_copy(&job->arena, launch->output, launch->output_size);
    for (size_t i = 0; i < launch->output_size; i++) {
        if (!t->later_pages[i]) t->later_pages[i] = ' ';
    }
    read_pages(job);
}

static void read_document(struct job *job) {
    struct text_job *t = job->state;
    t->launch = (struct launch){.input = job->fd,
                                .output_max_bytes = 2 * TEXT_MAX_BYTES,
                                .memory_bytes = POPPLER_MEMORY_MAX_BYTES,
                                .timeout_ms = TEXT_LAYER_TIMEOUT_MS,
                                .arena = &job->arena,
                                .done = on_text_layer};
    poppler_start_text(&job->services->launcher, &t->launch, &t->poppler);
}

/* The thumbnail comes first, so that a backfill neither decodes most originals nor fetches them
 * from the bucket. */
static bool load(struct db *db, struct job *job, struct err *e) {
    struct text_job *t = job->state;
    const struct version *v = &job->version;
    t->run.job = job;
    t->hint = v->picture.text_hint;
    if (is_document(v)) return true;
    struct recipe recipe = thumbnail_recipe(VARIANT_L, v->revision);
    return allow_missing(derived_files_find(db, v, recipe, &t->thumbnail, e), e);
}

static bool open_file(struct job *job, struct err *e) {
    struct text_job *t = job->state;
    if (t->thumbnail.key &&
        blob_open_verified(job->services->library->blobs, t->thumbnail, &job->fd, e))
        return true;
    t->thumbnail.key = NULL;
    return job_open_bytes(job, e);
}

/* A program may have been removed, or a setting changed, since the job was queued. */
static void start(struct job *job) {
    struct text_job *t = job->state;
    const struct settings *settings = settings_of(job);
    const struct version *v = &job->version;
    t->has_ocr =
        settings->ocr != OCR_NEVER && tesseract_find(&t->run.tesseract, &settings->ocr_languages);
    bool can_read = is_document(v) ? poppler_find(&t->poppler, &(struct failure){0})
                                   : t->has_ocr && !text_is_ruled_out(settings, v);
    if (can_read && is_needed(v)) {
        job_on_disk(job, open_file, is_document(v) ? read_document : read_picture);
    } else {
        job->result = TEXT_RESULT_UNREAD;
        job_finish(job);
    }
}

static void cancel(struct job *job) {
    struct text_job *t = job->state;
    launch_cancel(&t->launch);
    ocr_run_cancel(&t->run);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct text_job *t = job->state;
    const struct version *v = &job->version;
    if (!t->text) return true;
    if (t->thumbnail.key && !texts_save_hint(db, v->key, t->hint, e)) return false;
    if (!texts_save(db, v->key, t->text, e)) return false;
    return !*t->text || changes_note_photo(db, v->photo.key, e);
}

static void release(struct job *job) {
    struct text_job *t = job->state;
    buffer_release(&t->pages);
}

const struct consumer text_consumer = {
    .state_size = sizeof(struct text_job),
    .is_enabled = is_enabled,
    .is_needed = is_needed,
    .is_spared = is_spared,
    .abilities = abilities,
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
    .release = release,
};
