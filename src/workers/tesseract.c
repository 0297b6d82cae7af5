#include "workers/tesseract.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

#define OUTPUT_MAX_BYTES (2 * MIB)
#define MEMORY_FIXED_BYTES (512 * MIB)
#define MEMORY_BYTES_PER_LANGUAGE (128 * MIB)
#define TIMEOUT_MS (10 * MINUTE_MS)

/* Takes the first of the distributions' folders that has any. sandbox/confine.c lets them be read.
 */
static bool find_language_files(glob_t *files) {
    static const char *const folders[] = {"/usr/share/tesseract-ocr/5",
                                          "/usr/share/tesseract-ocr/4.00", "/usr/share/tesseract",
                                          "/usr/share", "/usr/local/share"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        char pattern[PROGRAM_PATH_CAPACITY];
        snprintf(pattern, sizeof pattern, "%s/tessdata/*.traineddata", folders[i]);
        if (glob(pattern, 0, NULL, files) == 0) return true;
        globfree(files);
    }
    return false;
}

static bool is_in_latin_letters(const char *name) {
    static const char languages[] =
        "afr bos bre cat ces cym dan deu eng epo est eus fao fin fra gla gle glg hrv hun ind isl "
        "ita "
        "lat lav lit ltz mlt msa nld nor pol por ron slk slv spa sqi swa swe tur vie";
    return strlen(name) == strlen("eng") && strstr(languages, name);
}

static bool add_language(struct tesseract *t, const char *name) {
    char path[2 * PROGRAM_PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/%s.traineddata", t->data_folder, name);
    if (access(path, R_OK) != 0) return false;
    size_t used = strlen(t->languages);
    snprintf(t->languages + used, sizeof t->languages - used, "%s%s", used ? "+" : "", name);
    t->language_count++;
    t->has_other_script |= !is_in_latin_letters(name);
    return true;
}

/* English comes first. osd and equ are models for orientation and equations. */
static void add_installed_languages(struct tesseract *t, const glob_t *files) {
    static const char *const passed_over[] = {"eng", "osd", "equ"};
    add_language(t, "eng");
    for (size_t i = 0; i < files->gl_pathc; i++) {
        char *name = strrchr(files->gl_pathv[i], '/') + 1;
        *strrchr(name, '.') = '\0';
        if (!language_name_is_valid(name) || text_index(name, passed_over, COUNT(passed_over)) >= 0)
            continue;
        t->has_unused_languages = t->language_count == OCR_LANGUAGES_MAX;
        if (!t->has_unused_languages) add_language(t, name);
    }
}

bool tesseract_find(struct tesseract *t, const struct languages *wanted) {
    *t = (struct tesseract){0};
    if (!program_find("tesseract", t->path)) {
        t->path[0] = '\0';
        return false;
    }
    glob_t files;
    if (!find_language_files(&files)) return false;
    const char *first = files.gl_pathv[0];
    snprintf(t->data_folder, sizeof t->data_folder, "%.*s", (int)(strrchr(first, '/') - first),
             first);
    for (size_t i = 0; i < wanted->count; i++) {
        if (!add_language(t, wanted->items[i])) t->missing_language = wanted->items[i];
    }
    if (wanted->count == 0) add_installed_languages(t, &files);
    globfree(&files);
    return t->language_count > 0;
}

bool tesseract_open_input(struct sheet sheet, bool is_turned, int *fd, struct err *e) {
    char header[32];
    size_t header_size = (size_t)snprintf(header, sizeof header, "P5\n%u %u\n255\n",
                                          sheet.size.width, sheet.size.height);
    size_t count = (size_t)sheet.size.width * sheet.size.height;
    size_t size = header_size + count;
    uint8_t *file = heap_new(size);
    memcpy(file, header, header_size);
    for (size_t i = 0; i < count; i++)
        file[header_size + i] = sheet.samples[is_turned ? count - 1 - i : i];
    *fd = memfd_create("sheet", MFD_CLOEXEC);
    bool ok = (*fd >= 0 && pwrite(*fd, file, size, 0) == (ssize_t)size) ||
              fail_errno(e, "cannot make a file for Tesseract");
    if (!ok && *fd >= 0) close(*fd);
    free(file);
    return ok;
}

/* A sheet of lines is one block, in black on white. A page may have columns and light text. */
void tesseract_start(const struct launcher *launcher, struct launch *launch,
                     const struct tesseract *t, enum ocr_purpose purpose) {
    bool is_page = purpose == OCR_PAGE;
    launch->reads_data = true;
    launch->output_max_bytes = OUTPUT_MAX_BYTES;
    launch->memory_bytes =
        MEMORY_FIXED_BYTES + (int64_t)t->language_count * MEMORY_BYTES_PER_LANGUAGE;
    launch->timeout_ms = TIMEOUT_MS;
    launch_start(launcher, launch,
                 (const char *[]){t->path, "stdin", "stdout", "--tessdata-dir", t->data_folder,
                                  "-l", t->languages, "--dpi", "300", "--psm", is_page ? "3" : "6",
                                  "-c", is_page ? "tessedit_do_invert=1" : "tessedit_do_invert=0",
                                  "-c", "tessedit_create_tsv=1", NULL});
}

bool tesseract_succeeded(const struct launch *launch, struct failure *failure) {
    *failure = launch->failure;
    if (failure->class != FAILURE_NONE) return false;
    if (launch->exit_status == 0) return true;
    char message[120];
    launch_copy_last_message(launch, message, sizeof message);
    failure_set(failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED,
                "Tesseract ended with status %d: %s", launch->exit_status, message);
    return false;
}
