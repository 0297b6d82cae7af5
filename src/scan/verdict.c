#include "scan/verdict.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "scan/archive_search.h"
#include "scan/evidence.h"
#include "scan/large_hashes.h"

#define UNREADABLE "it is not a file that can be read"

PRINTF_LIKE(2, 3)
static struct scan_answer answer(enum scan_outcome outcome, const char *format, ...) {
    struct scan_answer result = {.outcome = outcome};
    va_list args;
    va_start(args, format);
    vsnprintf(result.text, sizeof result.text, format, args);
    va_end(args);
    return result;
}

static struct scan_answer judge(const struct evidence *evidence) {
    if (evidence->malware[0]) return answer(SCAN_INFECTED, "%s", evidence->malware);

    enum folder_state folder = evidence_folder_state();
    cl_error_t result = evidence->result;
    if (folder == FOLDER_FULL) return (struct scan_answer){.outcome = SCAN_FOLDER_FULL};
    if (folder == FOLDER_UNUSABLE) return (struct scan_answer){.outcome = SCAN_FOLDER_UNUSABLE};
    if (result == CL_EMEM) return (struct scan_answer){.outcome = SCAN_OUT_OF_MEMORY};

    if (evidence->heuristic[0])
        return answer(SCAN_UNSCANNABLE, "libclamav reports %s", evidence->heuristic);
    if (result != CL_CLEAN) return answer(SCAN_UNSCANNABLE, "libclamav: %s", cl_strerror(result));
    if (!evidence->was_covered) return answer(SCAN_UNSCANNABLE, "libclamav skipped part of it");
    return (struct scan_answer){.outcome = SCAN_CLEAN};
}

static struct scan_answer judge_failed_mapping(void) {
    if (errno == ENOMEM) return (struct scan_answer){.outcome = SCAN_OUT_OF_MEMORY};
    return answer(SCAN_UNSCANNABLE, UNREADABLE);
}

/* libclamav raises no alert for an encrypted zip inside another file, though it lists the members.
 * A video often holds what looks like such a member by chance, but not a zip's end record too. */
static struct scan_answer scan_whole(struct evidence *evidence, int fd, int64_t size) {
    struct view view;
    if (!view_open_whole(&view, fd, size)) return judge_failed_mapping();
    evidence_scan_view(evidence, &view);
    struct scan_answer result = judge(evidence);
    if (result.outcome == SCAN_CLEAN && evidence->has_encrypted_member &&
        bytes_hold_zip(view.bytes, view.size))
        result = answer(SCAN_UNSCANNABLE, "it holds an encrypted zip");
    view_close(&view);
    return result;
}

/* libclamav takes any file with 55 AA at byte 510 for a disk image. In a real one, each of the four
 * partition entries before those bytes begins with 0x00 or 0x80. */
static bool has_partition_table(const struct view *view) {
    for (size_t entry = 446; entry < 510; entry += 16) {
        if (view->bytes[entry] & 0x7f) return false;
    }
    return true;
}

/* Whether the type needs no unpacking or parsing, and so can be scanned in windows. Archives,
 * documents and programs cannot. */
static bool is_flat(const char *type, const struct view *view) {
    static const char *const types[] = {
        "CL_TYPE_BINARY_DATA", "CL_TYPE_IGNORED",   "CL_TYPE_RIFF", "CL_TYPE_GRAPHICS",
        "CL_TYPE_GIF",         "CL_TYPE_JPEG",      "CL_TYPE_PNG",  "CL_TYPE_TIFF",
        "CL_TYPE_TEXT_ASCII",  "CL_TYPE_TEXT_UTF8",
    };
    if (text_equal(type, "CL_TYPE_MBR")) return !has_partition_table(view);
    return text_index(type, types, COUNT(types)) >= 0;
}

/* An unscannable part does not end the scan, since malware in another part outranks it. */
static bool is_final(const struct scan_answer *result) {
    return result->outcome != SCAN_CLEAN && result->outcome != SCAN_UNSCANNABLE;
}

static void keep_worse(struct scan_answer *result, struct scan_answer part) {
    if (result->outcome == SCAN_CLEAN || is_final(&part)) *result = part;
}

static struct scan_answer scan_hashes(struct evidence *evidence, int fd, int64_t size) {
    struct hash_labels labels;
    if (!large_hashes_label(fd, size, &labels)) return answer(SCAN_UNSCANNABLE, UNREADABLE);
    struct scan_answer result = {.outcome = SCAN_CLEAN};
    for (size_t i = 0; i < labels.count && !is_final(&result); i++) {
        evidence_scan_text(evidence, labels.texts[i]);
        keep_worse(&result, judge(evidence));
    }
    return result;
}

/* libclamav silently skips an archive's member that runs past the end of a window, so a file that
 * is or holds an archive cannot pass this way. */
static struct scan_answer scan_window(struct evidence *evidence, const struct view *view) {
    evidence_scan_view(evidence, view);
    struct scan_answer result = judge(evidence);
    if (is_final(&result)) return result;
    if (is_flat(evidence->type, view) && !bytes_hold_archive(view->bytes, view->size))
        return result;
    return answer(SCAN_UNSCANNABLE,
                  "it is or holds an archive, document or program, and is larger than the %s that "
                  "libclamav can unpack",
                  text_of_size(evidence->limits.window_bytes).text);
}

/* Scans a file that is too large for libclamav, in overlapping windows. It is clean only if its
 * hashes are, and every window is by the same rules as a whole file. */
static struct scan_answer scan_windows(struct evidence *evidence, int fd, int64_t size) {
    struct scan_answer result = scan_hashes(evidence, fd, size);
    for (int64_t offset = 0; offset < size && !is_final(&result);) {
        struct view view;
        if (!view_open_window(&view, fd, size, offset, evidence->limits.window_bytes))
            return judge_failed_mapping();
        keep_worse(&result, scan_window(evidence, &view));
        offset = view.next_offset;
        view_close(&view);
    }
    result.was_in_windows = true;
    return result;
}

struct scan_answer verdict_on(struct cl_engine *engine, struct scan_limits limits, int fd) {
    struct stat file;
    char first_byte;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || pread(fd, &first_byte, 1, 0) < 0)
        return answer(SCAN_UNSCANNABLE, UNREADABLE);

    struct evidence evidence;
    evidence_init(&evidence, engine, limits);
    return file.st_size > limits.window_bytes ? scan_windows(&evidence, fd, file.st_size)
                                              : scan_whole(&evidence, fd, file.st_size);
}
