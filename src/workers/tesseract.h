/* Finds Tesseract and its languages, and has it read a sheet (model/text/ocr.h). */
#pragma once

#include "base/err.h"
#include "model/settings/settings.h"
#include "model/text/ocr.h"
#include "workers/launcher.h"

struct tesseract {
    char path[PROGRAM_PATH_CAPACITY]; /* empty if it is not installed */
    char data_folder[PROGRAM_PATH_CAPACITY];
    char languages[OCR_LANGUAGES_MAX * 33 + 1]; /* that it will use, as in "eng+deu" */
    size_t language_count;
    bool has_other_script;        /* one of them may not be written in Latin letters */
    const char *missing_language; /* one that was wanted and is not installed, or NULL */
    bool has_unused_languages;    /* none were named, and more are installed than it can use */
};

/* Fails if there is no Tesseract, or none of the languages. It may be called on any thread. */
MUST_USE bool tesseract_find(struct tesseract *tesseract, const struct languages *wanted);

/* Writes the sheet to a new memory file for launch->input, and may turn it by 180 degrees. */
MUST_USE bool tesseract_open_input(struct sheet sheet, bool is_turned, int *fd, struct err *e);

/* Starts a run whose output is for reading_of_tsv. Set launch->input, arena and done first. */
void tesseract_start(const struct launcher *launcher, struct launch *launch,
                     const struct tesseract *tesseract, enum ocr_purpose purpose);

/* For a run that has ended. If it has failed, this sets `failure`. */
MUST_USE bool tesseract_succeeded(const struct launch *launch, struct failure *failure);
