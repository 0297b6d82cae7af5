/* The checks of `doctor` on the programs that read documents and the words in pictures. */
#include "cmd/doctor/doctor.h"
#include "workers/poppler.h"
#include "workers/tesseract.h"

#define INSTALL_LANGUAGE \
    "Install it, as with `sudo apt install tesseract-ocr-deu`, or change ocr_languages."

void check_documents(struct doctor *d) {
    if (poppler_is_installed()) {
        doctor_pass(d, "Poppler is installed, so PDFs get thumbnails and can be searched.");
    } else {
        doctor_warn(
            d, "There is no Poppler, so PDFs get no thumbnails and their text cannot be searched.",
            "Install it: `sudo apt install poppler-utils`. The PDFs that you have are then read "
            "too.");
    }
}

void check_ocr(struct doctor *d) {
    struct tesseract t;
    bool is_usable = tesseract_find(&t, &d->settings->ocr_languages);
    if (d->settings->ocr == OCR_NEVER) {
        doctor_pass(d, "ocr is never, so the words in pictures are not read.");
    } else if (!*t.path) {
        doctor_warn(d,
                    "There is no Tesseract, so the words in screenshots, scans and signs cannot be "
                    "searched.",
                    "Install it: `sudo apt install tesseract-ocr`. The pictures that you have are "
                    "then read too.");
    } else if (t.missing_language) {
        doctor_warn(d,
                    SAY(d, "Tesseract lacks the language %s, which ocr_languages names.",
                        t.missing_language),
                    INSTALL_LANGUAGE);
    } else if (!is_usable) {
        doctor_warn(d, "Tesseract has no language, so the words in pictures are not read.",
                    "Install one: `sudo apt install tesseract-ocr-eng`.");
    } else if (t.has_unused_languages) {
        doctor_warn(d,
                    SAY(d,
                        "Tesseract has more languages than can be used at once, and reads only %s.",
                        t.languages),
                    "Name yours in ocr_languages.");
    } else {
        doctor_pass(d, SAY(d, "Tesseract reads the words in pictures, in %s.", t.languages));
    }
}
