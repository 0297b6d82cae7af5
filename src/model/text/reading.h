/* Turns what Tesseract and pdftotext write into the text that is kept. A hostile file may have
 * chosen their output, so any bytes are taken, and every result is valid UTF-8 whose only control
 * character is the line feed. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

#define TEXT_MAX_BYTES (512 * KIB) /* of one picture or document */
#define DOCUMENT_PAGES_MAX 200     /* whose text layer is read */
#define DOCUMENT_OCR_PAGES_MAX 20  /* of those: how many without a text layer Tesseract reads */

/* What Tesseract has made of one sheet. Letters include digits. */
struct reading {
    const char *text; /* without the noise */
    int letters;      /* all that it has seen */
    int sure_letters; /* in whole words of which it is sure */
    bool has_doubt;   /* it is less than certain of a word in a line that is no noise */
};

/* Tesseract finds "words" in leaves and gravel too. They are short and it is unsure of them, so a
 * line is kept only if it has a word of some length of which Tesseract is sure. */
struct reading reading_of_tsv(struct arena *a, const char *tsv);

/* Whether it went so well that the sheet cannot have been upside down. */
bool reading_is_good(struct reading reading);

/* `text`, and after it those lines of `more` that it lacks. Both must be tidy. */
const char *reading_merge(struct arena *a, const char *text, const char *more);

/* Trims the lines, leaves at most one empty line in a row, and cuts at TEXT_MAX_BYTES. */
const char *reading_tidy(struct arena *a, const char *text);

/* Whether a page's text layer has no more than a scanner's stamp or a page number would. */
bool reading_is_sparse(const char *text);
