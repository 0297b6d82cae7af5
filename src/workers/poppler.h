/* The commands of Poppler, which reads the PDF in launch->input, and the reasons that their
 * failures give a document. */
#pragma once

#include "model/programs/steps.h"
#include "workers/launcher.h"

#define POPPLER_MEMORY_MAX_BYTES GIB

struct poppler {
    char page_path[PROGRAM_PATH_CAPACITY]; /* of pdftoppm */
    char text_path[PROGRAM_PATH_CAPACITY]; /* of pdftotext */
};

/* Fails, with a text that says what to install, if either program is missing. */
MUST_USE bool poppler_find(struct poppler *poppler, struct failure *failure);
bool poppler_is_installed(void);

/* Starts a run that writes that page, counted from 0, as PPM. */
void poppler_start_page(const struct launcher *launcher, struct launch *launch,
                        const struct poppler *poppler, int64_t page);

/* Starts a run that writes the text layer of the first DOCUMENT_PAGES_MAX pages, with a form feed
 * after each. */
void poppler_start_text(const struct launcher *launcher, struct launch *launch,
                        const struct poppler *poppler);

/* For a run that has ended. If it has failed, this sets `failure`. */
MUST_USE bool poppler_succeeded(const struct launch *launch, struct failure *failure);

/* The same for the page of a render, which it adds to `progress`. */
MUST_USE bool poppler_note_page(const struct launch *launch, struct program_progress *progress,
                                struct failure *failure);
