/* Reads one sheet for a job of the text stage.
 *
 *     render the sheet -> Tesseract -> Tesseract on the sheet turned round, if that went badly
 */
#pragma once

#include "jobs/job.h"
#include "model/text/reading.h"
#include "workers/tesseract.h"

struct ocr_run {
    /* Set by the caller. It reads job->fd. */
    struct job *job;
    struct tesseract tesseract;
    bool is_turned; /* which way up to try first; afterwards, which was the better */
    void (*done)(struct job *);

    /* Set before `done`, unless job->failure is. */
    enum text_hint hint;
    struct reading reading; /* in the job's arena */

    /* Private. */
    struct arena arena;
    struct render render;
    struct launch launch;
    bool is_with_renderer;
    bool may_turn;
    bool has_turned;
};

/* With OCR_HINT it ends after the render. */
void ocr_run_start(struct ocr_run *run, struct ocr_request request, bool may_turn);
void ocr_run_cancel(struct ocr_run *run);
