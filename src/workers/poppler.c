#include "workers/poppler.h"

#include <string.h>
#include <unistd.h>

#include "model/text/reading.h"
#include "sandbox/message.h"

/* The file is opened again by this path, since Poppler would read all of a pipe into memory. */
#define INPUT_PATH "/proc/self/fd/0"

bool poppler_find(struct poppler *poppler, struct failure *failure) {
    if (program_find("pdftoppm", poppler->page_path) &&
        program_find("pdftotext", poppler->text_path))
        return true;
    failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                "This is a PDF document, and its thumbnails need Poppler. Install it (apt install "
                "poppler-utils), and they are made without a restart.");
    return false;
}

bool poppler_is_installed(void) {
    return poppler_find(&(struct poppler){0}, &(struct failure){0});
}

static const char *number(struct launch *launch, int64_t value) {
    return arena_printf(launch->arena, "%lld", (long long)value);
}

void poppler_start_page(const struct launcher *launcher, struct launch *launch,
                        const struct poppler *poppler, int64_t page) {
    launch->reads_data = true;
    launch_start(launcher, launch,
                 (const char *[]){poppler->page_path, "-f", number(launch, page + 1), "-singlefile",
                                  "-cropbox", "-scale-to", number(launch, RENDER_PAGE_SIDE),
                                  INPUT_PATH, NULL});
}

void poppler_start_text(const struct launcher *launcher, struct launch *launch,
                        const struct poppler *poppler) {
    launch->reads_data = true;
    launch_start(launcher, launch,
                 (const char *[]){poppler->text_path, "-l", number(launch, DOCUMENT_PAGES_MAX),
                                  "-enc", "UTF-8", INPUT_PATH, "-", NULL});
}

/* Where there is no memory for one picture on a page, Poppler says so and draws the rest. */
bool poppler_succeeded(const struct launch *launch, struct failure *failure) {
    *failure = launch->failure;
    if (failure->class != FAILURE_NONE) return false;
    char message[120];
    launch_copy_last_message(launch, message, sizeof message);
    if (strstr(launch->log, "Out of memory")) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY, "Poppler ran out of memory.");
    } else if (launch->exit_status == 0) {
        return true;
    } else if (launch->exit_status == COMMAND_NOT_STARTED) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a PDF document, and Poppler does not start in the sandbox. Install "
                    "the system's poppler-utils package. %s",
                    message);
    } else if (strstr(launch->log, "Incorrect password") ||
               strstr(launch->log, "security handler")) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a PDF that is locked with a password.");
    } else {
        failure_set(failure, FAILURE_PERMANENT, REASON_CORRUPT,
                    "The PDF is damaged. Poppler says: %s", message);
    }
    return false;
}

/* The program shares the output's offset with us. A second try writes over what a first has left.
 */
bool poppler_note_page(const struct launch *launch, struct program_progress *progress,
                       struct failure *failure) {
    lseek(launch->output_fd, 0, SEEK_SET);
    if (!poppler_succeeded(launch, failure)) return false;
    progress->page_runs++;
    return true;
}
