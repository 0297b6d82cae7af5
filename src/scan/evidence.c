#include "scan/evidence.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/text.h"
#include "sandbox/message.h"

#define FOLDER_FULL_BELOW_BYTES MIB
#define SKIPPED_UP_TO_BYTES 5

static const struct cl_scan_options with_unpacking = {
    .general = CL_SCAN_GENERAL_HEURISTICS,
    .parse = ~(uint32_t)CL_SCAN_PARSE_IMAGE_FUZZY_HASH, /* which would decode every picture */
    .heuristic = CL_SCAN_HEURISTIC_EXCEEDS_MAX | CL_SCAN_HEURISTIC_ENCRYPTED_ARCHIVE |
                 CL_SCAN_HEURISTIC_ENCRYPTED_DOC,
};
static const struct cl_scan_options without_unpacking = {
    .general = CL_SCAN_GENERAL_HEURISTICS,
    .heuristic = CL_SCAN_HEURISTIC_EXCEEDS_MAX,
};
/* With no option at all, libclamav ignores the type and tries the signatures for any file. */
static const struct cl_scan_options raw = {0};

/* This is global because libclamav passes no context to its log callback. A process scans only one
 * file. */
static bool folder_was_full;

static void note_errno(void) {
    folder_was_full |= errno == ENOSPC || errno == EDQUOT;
}

/* Some of libclamav's unpackers treat a failed write as the end of their input. So the free space
 * is checked during the scan, while their temp files still exist. */
static void check_free_space(void) {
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

/* The other unpackers remove what they wrote and report an error, perhaps only to the log. */
static void on_library_error(enum cl_msg severity, const char *line, const char *text,
                             void *context) {
    (void)severity, (void)line, (void)text, (void)context;
    note_errno();
}

enum folder_state evidence_folder_state(void) {
    bool was_made = mkdir("trial", 0700) == 0;
    if (!was_made) note_errno();
    bool is_usable = was_made && rmdir("trial") == 0;
    return folder_was_full ? FOLDER_FULL : is_usable ? FOLDER_USABLE : FOLDER_UNUSABLE;
}

/* Regular expressions run over a view of any size. A member lies in a temp file, which libclamav
 * would read into its heap for them, so a small archive could take gigabytes of memory. For a large
 * member they are therefore left out here, and run afterwards over a view of its temp file. */
static void set_regex_limit(const struct evidence *evidence) {
    /* 0 is no limit. */
    int64_t bytes = evidence->open_members > 0 ? evidence->limits.regex_heap_bytes : 0;
    cl_engine_set_num(evidence->engine, CL_ENGINE_PCRE_MAX_FILESIZE, bytes);
}

static void keep_if_large(struct evidence *evidence, int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0) {
        evidence->lost_large_member = true;
        return;
    }
    if (file.st_size <= evidence->limits.regex_heap_bytes) return;
    for (size_t i = 0; i < evidence->large_member_count; i++) {
        if (evidence->large_members[i].inode == file.st_ino) return; /* a part of a kept one */
    }
    int kept =
        evidence->large_member_count < LARGE_MEMBERS_MAX ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (kept < 0) {
        evidence->lost_large_member = true;
        return;
    }
    evidence->large_members[evidence->large_member_count++] =
        (struct large_member){kept, file.st_ino, file.st_size};
}

/* libclamav calls this for each layer: the view itself, or something nested in it. Only a layer
 * that was unpacked to a temp file has a descriptor. */
static cl_error_t on_layer_begun(int fd, const char *type, void *context) {
    struct evidence *evidence = context;
    if (evidence->malware[0]) return CL_BREAK; /* skips the layer: the verdict is settled */
    if (evidence->layers_begun++ == 0) TEXT_COPY(evidence->first_layer_type, type);
    if (fd >= 0) {
        evidence->open_members++;
        keep_if_large(evidence, fd);
    }
    set_regex_limit(evidence);
    check_free_space();
    return CL_CLEAN;
}

static cl_error_t on_layer_ended(int fd, int result, const char *name, void *context) {
    (void)result, (void)name;
    struct evidence *evidence = context;
    evidence->layers_ended++;
    if (fd >= 0 && evidence->open_members > 0) evidence->open_members--;
    set_regex_limit(evidence);
    check_free_space();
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

/* Whether an alert has one of the names that libclamav's cli_append_virus does not count as strong
 * evidence. They stand for a limit, encryption or a guess, and none of those justifies deleting a
 * file. */
static bool is_heuristic(const char *name) {
    static const char *const prefixes[] = {"Heuristics.", "BC.Heuristics.", "PUA.", "Weak."};
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        if (text_after(name, prefixes[i])) return true;
    }
    return false;
}

static void on_alert(int fd, const char *name, void *context) {
    (void)fd;
    struct evidence *evidence = context;
    char *note = is_heuristic(name) ? evidence->heuristic : evidence->malware;
    if (note[0]) return;
    message_text_set(note, sizeof evidence->malware, name);
    if (text_ends_with(note, ".UNOFFICIAL")) *strrchr(note, '.') = '\0';
}

void evidence_init(struct evidence *evidence, struct cl_engine *engine, struct scan_limits limits) {
    *evidence = (struct evidence){.engine = engine, .limits = limits};
    cl_set_clcb_msg(on_library_error);
    cl_engine_set_clcb_pre_cache(engine, on_layer_begun);
    cl_engine_set_clcb_post_scan(engine, on_layer_ended);
    cl_engine_set_clcb_meta(engine, on_member);
    cl_engine_set_clcb_virus_found(engine, on_alert);
}

/* libclamav counts the file itself against its limit on a scan. Wherever it then finds the magic
 * bytes of zip or ARJ, it demands that the whole rest of the file would fit into what is left of
 * the limit, and compressed video holds such bytes by chance. So what is left must be at least the
 * size of the file. */
static int64_t scan_limit_for(const struct evidence *evidence, size_t size) {
    return (int64_t)size + LARGER((int64_t)size, evidence->limits.unpacked_bytes);
}

static void run_once(struct evidence *evidence, const void *bytes, size_t size,
                     const struct cl_scan_options *wanted, uint32_t more_general) {
    evidence->layers_begun = evidence->layers_ended = evidence->open_members = 0;
    evidence->first_layer_type[0] = '\0';
    evidence->was_covered = false;
    evidence->result =
        cl_engine_set_num(evidence->engine, CL_ENGINE_MAX_SCANSIZE, scan_limit_for(evidence, size));
    if (evidence->result != CL_SUCCESS) return;
    cl_fmap_t *map = cl_fmap_open_memory(bytes, size);
    if (!map) {
        evidence->result = CL_EMEM;
        return;
    }

    struct cl_scan_options options = *wanted;
    options.general |= more_general;
    const char *name = NULL;
    unsigned long blocks = 0;
    evidence->result =
        cl_scanmap_callback(map, NULL, &name, &blocks, evidence->engine, &options, evidence);
    if (evidence->result == CL_VIRUS && name) on_alert(-1, name, evidence);
    cl_fmap_close(map);

    bool was_ignored = wanted != &raw && text_equal(evidence->first_layer_type, "CL_TYPE_IGNORED");
    evidence->was_covered = evidence->layers_begun > 0 && evidence->layers_ended > 0 &&
                            !was_ignored && blocks >= size / CL_COUNT_PRECISION;
}

/* A heuristic alert ends libclamav's matching, and could hide malware later in the file. So after
 * one, the scan is repeated for all matches. It does not begin that way, since libclamav keeps
 * every match in memory, and a file can repeat a known pattern millions of times. */
static void run_libclamav(struct evidence *evidence, const void *bytes, size_t size,
                          const struct cl_scan_options *options) {
    run_once(evidence, bytes, size, options, 0);
    bool has_only_heuristic = evidence->result == CL_VIRUS && !evidence->malware[0] &&
                              !text_after(evidence->heuristic, "Heuristics.Limits.");
    if (has_only_heuristic) run_once(evidence, bytes, size, options, CL_SCAN_GENERAL_ALLMATCHES);
}

/* Whether a further run could change the verdict. It can after a heuristic alert, since malware
 * that is found later outranks that. */
static bool should_go_on(const struct evidence *evidence) {
    return evidence->was_covered && !evidence->malware[0] &&
           (evidence->result == CL_CLEAN || evidence->result == CL_VIRUS);
}

/* libclamav skips a file of up to five bytes, and one that begins like MP3, Ogg and a few other
 * types. Such a type is scanned raw, for hashes and signatures with an offset. Behind padding, the
 * same bytes are neither small nor of that type, and get the scan of any other file. */
static void scan_skipped(struct evidence *evidence, const struct view *view,
                         const struct cl_scan_options *options) {
    if (view->size > SKIPPED_UP_TO_BYTES) {
        run_libclamav(evidence, view->bytes, view->size, &raw);
        if (!should_go_on(evidence)) return;
    }
    run_libclamav(evidence, view->bytes - VIEW_PADDING_BYTES, view->size + VIEW_PADDING_BYTES,
                  options);
}

static void scan_large_member(struct evidence *evidence, const struct large_member *member) {
    struct stat file;
    struct view view;
    evidence->was_covered = false;
    /* An unpacker may have used the file again for another member. */
    if (fstat(member->fd, &file) != 0 || file.st_size != member->size) return;
    if (!view_open_whole(&view, member->fd, member->size)) {
        evidence->result = CL_EMEM;
        return;
    }
    run_libclamav(evidence, view.bytes, view.size, &without_unpacking);
    if (evidence->result == CL_CLEAN && !evidence->was_covered)
        scan_skipped(evidence, &view, &without_unpacking);
    view_close(&view);
}

void evidence_scan_view(struct evidence *evidence, const struct view *view) {
    run_libclamav(evidence, view->bytes, view->size, &with_unpacking);
    TEXT_COPY(evidence->type, evidence->first_layer_type);
    if (evidence->result == CL_CLEAN && !evidence->was_covered)
        scan_skipped(evidence, view, &with_unpacking);

    for (size_t i = 0; i < evidence->large_member_count; i++) {
        if (should_go_on(evidence)) scan_large_member(evidence, &evidence->large_members[i]);
        close(evidence->large_members[i].fd);
    }
    evidence->large_member_count = 0;
    if (evidence->lost_large_member) evidence->was_covered = false;
}

void evidence_scan_text(struct evidence *evidence, const char *text) {
    run_libclamav(evidence, text, strlen(text), &raw);
}
