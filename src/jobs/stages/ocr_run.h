/* Reads one sheet for a job of the text stage.
 *
 *     render the sheet -> Tesseract -> Tesseract on the sheet turned round, if that went badly
 */
#pragma once

#include "jobs/job.h"
#include "model/text/reading.h"
#include "workers/tesseract.h"

/* It must be the first member of job->state. */
struct ocr_run {
    /* Set by the caller. It reads job->fd. */
    struct job *job;
    struct tesseract tesseract;
    bool uses_first_language;  /* and not the others, each of which takes as long to load */
    bool needs_prominent_text; /* Tesseract is not run if the hint is HINT_NO_TEXT */
    void (*done)(struct job *);

    /* Set before `done`, unless job->failure is. */
    enum text_hint hint;
    struct reading reading; /* in the job's arena */

    /* Carried from one sheet of a picture to the next. Clear knows_direction for a new page. */
    bool knows_direction;
    bool is_turned;

    /* Private. */
    struct arena arena;
    struct launch launch;
    bool has_turned;
};

void ocr_run_start(struct ocr_run *run, struct ocr_request request);
void ocr_run_cancel(struct ocr_run *run);
