/* The text that is kept of what Tesseract and pdftotext write. An input is such an output. */
/* Runs on: sanitizers. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "model/text/reading.h"

static void check_text(struct arena *a, const char *text) {
    REQUIRE(strlen(text) <= TEXT_MAX_BYTES && !strstr(text, "\n\n\n"));
    REQUIRE(text_equal(reading_tidy(a, text), text));
    for (char *rest = arena_text(a, text); rest;) {
        const char *line = strsep(&rest, "\n");
        REQUIRE(text_equal(text_repair(a, line, TEXT_MAX_BYTES), line));
    }
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    const char *output = arena_copy(&arena, bytes, size);
    const char *layer = reading_tidy(&arena, output);
    struct reading reading = reading_of_tsv(&arena, output);
    REQUIRE(reading.sure_letters <= reading.letters);
    REQUIRE(reading.sure_letters > 0 || !*reading.text);
    check_text(&arena, layer);
    check_text(&arena, reading.text);
    check_text(&arena, reading_merge(&arena, reading.text, layer));
    REQUIRE(text_equal(reading_merge(&arena, layer, layer), layer));
    arena_release(&arena);
}

#define ROW(level, confidence, text) level "\t1\t1\t1\t1\t1\t0\t0\t9\t9\t" confidence "\t" text "\n"

static void add_seeds(void) {
    SEED(ROW("3", "-1", "") ROW("4", "-1", "") ROW("5", "96.1", "Harbour") ROW("5", "12", "|")
             ROW("4", "-1", "") ROW("5", "80", "\xe4\xba\xac\xe9\x83\xbd") ROW("5", "91", "III"));
    SEED("First page\r\n\n\n\n\fSecond \xe2\x80\xae page \xff\x01\n\f");
}

const struct target target = {add_seeds, check, .rounds = 3000};
