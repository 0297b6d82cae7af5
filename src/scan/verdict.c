#include "scan/verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/text.h"
#include "sandbox/message.h"

#define FOLDER_FULL_BELOW_BYTES MIB
#define PADDING_BYTES 8

/* A window takes a quarter of libclamav's limit, which leaves room for what is unpacked from it. */
#define WINDOWS_PER_LIMIT 4
#define OVERLAPS_PER_WINDOW 16
#define ZIP_END_BYTES 22

/* What libclamav's callbacks told of one file. */
struct evidence {
    int fd;
    int64_t size;
    int64_t window_start; /* the part that is being scanned; as a rule, all of it */
    int64_t window_size;
    size_t padding; /* zero bytes that libclamav sees before it */
    cl_error_t result;
    bool was_covered; /* the last pass ran to its end and matched every byte */
    unsigned layers_begun;
    unsigned layers_ended;
    char type[40]; /* what the last pass took it for */
    bool has_encrypted_member;
    char malware[128];
    char doubt[128];
};

/* Not in the evidence, since libclamav gives its log no context. A process scans one file. */
static bool folder_was_full;

static void note_errno(void) {
    folder_was_full |= errno == ENOSPC || errno == EDQUOT;
}

/* Some unpackers take a failed write for the end of their input, so look while the files exist. */
static void check_room(void) {
    struct statfs disk;
    int folder = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    if (fstatfs(folder, &disk) == 0) {
        uint64_t free_bytes = disk.f_bavail * (uint64_t)disk.f_bsize;
        folder_was_full |= disk.f_blocks > 0 && free_bytes < FOLDER_FULL_BELOW_BYTES;
        folder_was_full |= disk.f_files > 0 && disk.f_ffree == 0;
    }
    close(folder);
}

/* The others remove what they wrote and complain, perhaps only to the log. */
static void on_complaint(enum cl_msg severity, const char *line, const char *text, void *context) {
    (void)severity, (void)line, (void)text, (void)context;
    note_errno();
}

static bool folder_is_usable(void) {
    if (mkdir("trial", 0700) == 0) return rmdir("trial") == 0;
    note_errno();
    return false;
}

static cl_error_t on_layer_begun(int fd, const char *type, void *context) {
    (void)fd;
    struct evidence *evidence = context;
    if (evidence->layers_begun++ == 0) TEXT_COPY(evidence->type, type);
    check_room();
    return CL_CLEAN;
}

static cl_error_t on_layer_ended(int fd, int result, const char *name, void *context) {
    (void)fd, (void)result, (void)name;
    struct evidence *evidence = context;
    evidence->layers_ended++;
    check_room();
    return CL_CLEAN;
}

static cl_error_t on_member(const char *container, unsigned long packed_bytes, const char *name,
                            unsigned long bytes, int is_encrypted, unsigned position,
                            void *context) {
    (void)container, (void)packed_bytes, (void)name, (void)bytes, (void)position;
    struct evidence *evidence = context;
    evidence->has_encrypted_member |= is_encrypted != 0;
    return CL_CLEAN;
}

/* A heuristic is a limit, encryption or a guess. None is ground enough to delete a file. */
static void on_alert(int fd, const char *name, void *context) {
    (void)fd;
    struct evidence *evidence = context;
    char *note = text_after(name, "Heuristics.") ? evidence->doubt : evidence->malware;
    if (note[0]) return;
    message_text_set(note, sizeof evidence->malware, name);
    if (text_ends_with(note, ".UNOFFICIAL")) *strrchr(note, '.') = '\0';
}

static off_t read_window(void *handle, void *bytes, size_t count, off_t offset) {
    const struct evidence *evidence = handle;
    off_t inside = offset - (off_t)evidence->padding;
    size_t zeros = inside < 0 ? SMALLER(count, (size_t)-inside) : 0;
    memset(bytes, 0, zeros);
    ssize_t size = pread(evidence->fd, (char *)bytes + zeros, count - zeros,
                         evidence->window_start + LARGER(inside, 0));
    return size < 0 ? size : size + (off_t)zeros;
}

/* Scans `map`, or without one the file itself. */
static void run_pass(const struct cl_engine *engine, cl_fmap_t *map, struct evidence *evidence) {
    struct cl_scan_options options = {
        .general = CL_SCAN_GENERAL_HEURISTICS,
        .parse = ~(uint32_t)CL_SCAN_PARSE_IMAGE_FUZZY_HASH, /* which would decode every picture */
        .heuristic = CL_SCAN_HEURISTIC_EXCEEDS_MAX | CL_SCAN_HEURISTIC_ENCRYPTED_ARCHIVE |
                     CL_SCAN_HEURISTIC_ENCRYPTED_DOC,
    };
    const char *name = NULL;
    unsigned long blocks = 0;
    evidence->layers_begun = evidence->layers_ended = 0;
    evidence->result =
        map ? cl_scanmap_callback(map, NULL, &name, &blocks, engine, &options, evidence)
            : cl_scandesc_callback(evidence->fd, NULL, &name, &blocks, engine, &options, evidence);
    if (evidence->result == CL_VIRUS && name) on_alert(-1, name, evidence);
    evidence->was_covered = evidence->layers_begun > 0 && evidence->layers_ended > 0 &&
                            !text_equal(evidence->type, "CL_TYPE_IGNORED") &&
                            (int64_t)blocks >= evidence->window_size / CL_COUNT_PRECISION;
}

static void run_window(const struct cl_engine *engine, size_t padding, struct evidence *evidence) {
    evidence->padding = padding;
    evidence->was_covered = false;
    size_t size = (size_t)evidence->window_size + padding;
    cl_fmap_t *map = cl_fmap_open_handle(evidence, 0, size, read_window, true);
    if (!map) return;
    run_pass(engine, map, evidence);
    cl_fmap_close(map);
}

static void listen_to(struct cl_engine *engine) {
    cl_set_clcb_msg(on_complaint);
    cl_engine_set_clcb_pre_cache(engine, on_layer_begun);
    cl_engine_set_clcb_post_scan(engine, on_layer_ended);
    cl_engine_set_clcb_meta(engine, on_member);
    cl_engine_set_clcb_virus_found(engine, on_alert);
}

/* libclamav skips a file of up to five bytes, and one that begins like MP3 and a few other types.
 * Behind padding, the same bytes are neither. */
static void pad_if_skipped(const struct cl_engine *engine, struct evidence *evidence) {
    if (evidence->result == CL_CLEAN && !evidence->was_covered)
        run_window(engine, PADDING_BYTES, evidence);
}

/* The last `*size` bytes of the file, where a zip has its end record and comment; or NULL. */
static const uint8_t *read_tail(const struct evidence *evidence, size_t *size) {
    static uint8_t tail[ZIP_END_BYTES + UINT16_MAX];
    *size = (size_t)SMALLER(evidence->size, (int64_t)sizeof tail);
    ssize_t got = pread(evidence->fd, tail, *size, evidence->size - (off_t)*size);
    return got == (ssize_t)*size ? tail : NULL;
}

/* libclamav raises no alert for an encrypted zip behind a picture, though it lists the members.
 * One photo in some thousands holds what looks like such a member by chance, but only a real zip
 * also has an end record. */
static bool hides_encrypted_zip(const struct evidence *evidence) {
    if (!evidence->has_encrypted_member) return false;
    size_t size;
    const uint8_t *tail = read_tail(evidence, &size);
    return !tail || memmem(tail, size, "PK\5\6", 4);
}

/* The record ends with the length of its comment. */
static bool ends_like_a_zip(const struct evidence *evidence) {
    size_t size;
    const uint8_t *tail = read_tail(evidence, &size);
    for (size_t comment = 0; tail && comment + ZIP_END_BYTES <= size; comment++) {
        const uint8_t *record = tail + size - comment - ZIP_END_BYTES;
        if (memcmp(record, "PK\5\6", 4) == 0 && little_endian(record + 20, 2) == comment)
            return true;
    }
    return !tail;
}

/* Only bytes that mean what they say can be scanned in pieces: no archive, document or program. */
static bool is_flat(const char *type) {
    static const char *const types[] = {
        "CL_TYPE_BINARY_DATA", "CL_TYPE_IGNORED",   "CL_TYPE_RIFF", "CL_TYPE_GRAPHICS",
        "CL_TYPE_GIF",         "CL_TYPE_JPEG",      "CL_TYPE_PNG",  "CL_TYPE_TIFF",
        "CL_TYPE_TEXT_ASCII",  "CL_TYPE_TEXT_UTF8",
    };
    return text_index(type, types, COUNT(types)) >= 0;
}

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

    bool had_folder = folder_is_usable();
    cl_error_t result = evidence->result;
    if (folder_was_full) return (struct scan_answer){.outcome = SCAN_FOLDER_FULL};
    if (!had_folder) return (struct scan_answer){.outcome = SCAN_FOLDER_UNUSABLE};
    if (result == CL_EMEM) return (struct scan_answer){.outcome = SCAN_OUT_OF_MEMORY};

    if (evidence->doubt[0])
        return answer(SCAN_UNSCANNABLE, "libclamav reports %s", evidence->doubt);
    if (result != CL_CLEAN) return answer(SCAN_UNSCANNABLE, "libclamav: %s", cl_strerror(result));
    if (!evidence->was_covered) return answer(SCAN_UNSCANNABLE, "libclamav skipped part of it");
    if (hides_encrypted_zip(evidence)) return answer(SCAN_UNSCANNABLE, "it holds an encrypted zip");
    return (struct scan_answer){.outcome = SCAN_CLEAN};
}

static struct scan_answer scan_whole(const struct cl_engine *engine, struct evidence *evidence) {
    evidence->window_size = evidence->size;
    run_pass(engine, NULL, evidence);
    pad_if_skipped(engine, evidence);
    return judge(evidence);
}

/* Every window must be clean by the same evidence as a whole file. The later ones are padded, so
 * that none is taken for the start of a file by chance. */
static struct scan_answer scan_windows(const struct cl_engine *engine, int64_t max_bytes,
                                       struct evidence *evidence) {
    int64_t window_bytes = max_bytes / WINDOWS_PER_LIMIT;
    evidence->window_size = window_bytes;
    run_window(engine, 0, evidence);
    bool is_archive = !is_flat(evidence->type) || ends_like_a_zip(evidence);
    pad_if_skipped(engine, evidence);
    struct scan_answer result = judge(evidence);
    if (is_archive && (result.outcome == SCAN_CLEAN || result.outcome == SCAN_UNSCANNABLE)) {
        return answer(SCAN_UNSCANNABLE,
                      "it is an archive, document or program larger than the %s that libclamav "
                      "can unpack",
                      text_of_size(max_bytes).text);
    }

    while (result.outcome == SCAN_CLEAN &&
           evidence->window_start + evidence->window_size < evidence->size) {
        evidence->window_start += window_bytes - window_bytes / OVERLAPS_PER_WINDOW;
        evidence->window_size = SMALLER(window_bytes, evidence->size - evidence->window_start);
        run_window(engine, PADDING_BYTES, evidence);
        result = judge(evidence);
    }
    result.was_in_windows = true;
    return result;
}

struct scan_answer verdict_on(struct cl_engine *engine, int fd) {
    struct stat file;
    char first_byte;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || pread(fd, &first_byte, 1, 0) < 0)
        return answer(SCAN_UNSCANNABLE, "it is not a file that can be read");

    int64_t max_bytes = cl_engine_get_num(engine, CL_ENGINE_MAX_SCANSIZE, NULL);
    struct evidence evidence = {.fd = fd, .size = file.st_size};
    listen_to(engine);
    return file.st_size > max_bytes ? scan_windows(engine, max_bytes, &evidence)
                                    : scan_whole(engine, &evidence);
}
