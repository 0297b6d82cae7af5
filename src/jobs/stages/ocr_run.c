#include "jobs/stages/ocr_run.h"

#include <string.h>
#include <unistd.h>

static void finish(struct ocr_run *run) {
    arena_release(&run->arena);
    run->done(run->job);
}

static void read_sheet(struct ocr_run *run);

static void on_read(struct launch *launch) {
    struct ocr_run *run = CONTAINER_OF(launch, struct ocr_run, launch);
    struct job *job = run->job;
    close(launch->input);
    job->cpu_us += launch->cpu_us;
    if (!tesseract_succeeded(launch, &job->failure)) {
        finish(run);
        return;
    }
    struct reading reading = reading_of_tsv(&run->arena, launch->output);
    if (!run->has_turned || reading.sure_letters > run->reading.sure_letters) {
        run->reading = reading;
        run->reading.text = arena_text(&job->arena, reading.text);
        run->is_turned ^= run->has_turned;
    }
    bool may_be_turned = run->knows_direction ? 10 * reading.sure_letters < reading.letters
                                              : reading.letters > 0 && !reading_is_good(reading);
    if (may_be_turned && !run->has_turned) {
        run->has_turned = true;
        read_sheet(run);
    } else {
        run->knows_direction |= reading_is_good(run->reading);
        finish(run);
    }
}

/* The sheet goes to a memory file, which does not block. */
static void read_sheet(struct ocr_run *run) {
    struct job *job = run->job;
    struct err e;
    run->launch = (struct launch){.arena = &run->arena, .done = on_read};
    if (!tesseract_open_input(job->render.sheet, run->is_turned != run->has_turned,
                              &run->launch.input, &e)) {
        failure_set(&job->failure, FAILURE_ENVIRONMENT, REASON_NONE, "%s", e.text);
        finish(run);
        return;
    }
    struct tesseract tesseract = run->tesseract;
    if (run->uses_first_language) tesseract.languages[strcspn(tesseract.languages, "+")] = '\0';
    tesseract_start(&job->services->launcher, &run->launch, &tesseract,
                    (enum ocr_purpose)job->render.ocr.purpose);
    if (job->is_cancelled) launch_cancel(&run->launch);
}

static void on_rendered(struct job *job) {
    struct ocr_run *run = job->state;
    const struct render *render = &job->render;
    run->hint = render->picture.text_hint;
    if (!run->knows_direction) run->is_turned = render->sheet.seems_turned;
    bool is_spared = run->needs_prominent_text && run->hint == HINT_NO_TEXT;
    if (render->failure.class == FAILURE_NONE && render->sheet.size.width > 0 && !is_spared) {
        read_sheet(run);
    } else {
        finish(run);
    }
}

void ocr_run_start(struct ocr_run *run, struct ocr_request request) {
    struct job *job = run->job;
    run->has_turned = false;
    run->reading = (struct reading){.text = ""};
    if (job->is_cancelled) {
        failure_set(&job->failure, FAILURE_ENVIRONMENT, REASON_NONE, "the server is stopping");
        finish(run);
        return;
    }
    job_render(job, (struct render){.ocr = request, .arena = &run->arena}, on_rendered);
}

void ocr_run_cancel(struct ocr_run *run) {
    launch_cancel(&run->launch);
}
