#include "scan/engine.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/text.h"
#include "scan/certificates.h"
#include "scan/large_hashes.h"

/* Raise it with any change to data/signatures: verdicts record it. */
#define BASELINE_VERSION 1

#define NESTING_MAX 17
#define MEMBERS_MAX 10000

/* libclamav names the file at fault only in its log. */
static char logged_error[200];
static bool lacked_memory; /* libclamav reports that as a malformed file */

static void on_message(enum cl_msg severity, const char *line, const char *text, void *context) {
    (void)line, (void)context;
    lacked_memory |= errno == ENOMEM;
    if (severity != CL_MSG_ERROR || (logged_error[0] && !text_after(text, "Can't load"))) return;
    snprintf(logged_error, sizeof logged_error, "%.*s", (int)strcspn(text, "\n"), text);
}

static bool check(cl_error_t result, const char *step, struct err *e) {
    if (result == CL_EMEM || (result != CL_SUCCESS && lacked_memory)) {
        return fail(
            e, ERR_IO,
            "the signatures do not fit in its memory. Add memory or swap, or "
            "set signature_dirs=none to go on with the baseline, which catches no real malware.");
    }
    bool ok = result == CL_SUCCESS ||
              fail(e, ERR_IO, "%s: %s", step, logged_error[0] ? logged_error : cl_strerror(result));
    logged_error[0] = '\0';
    return ok;
}

/* Whether a folder holds files that libclamav would load. */
static cl_error_t check_for_signatures(const char *dir, bool *has_signatures) {
    struct cl_stat listing = {0};
    cl_error_t result = cl_statinidir(dir, &listing);
    *has_signatures = listing.entries > 0;
    if (result == CL_SUCCESS) cl_statfree(&listing);
    return result;
}

/* libclamav has two matchers, and runs Boyer-Moore over every byte even when it holds no pattern,
 * as with the baseline alone. Told to use only Aho-Corasick, it gives that one every pattern, so
 * nothing is missed if a file appears after this look. */
static bool needs_one_matcher(const struct engine_config *config) {
    bool has_signatures = false;
    for (char *const *dir = config->signature_dirs; *dir && !has_signatures; dir++) {
        if (access(*dir, R_OK | X_OK) == 0) check_for_signatures(*dir, &has_signatures);
    }
    return !has_signatures;
}

static bool configure(struct cl_engine *engine, const struct engine_config *config, struct err *e) {
    const struct {
        enum cl_engine_field field;
        int64_t value;
    } settings[] = {
        /* evidence.c sets the limits on a whole scan and on regular expressions, file by file. */
        {CL_ENGINE_MAX_FILESIZE, config->limits.member_bytes},
        {CL_ENGINE_MAX_RECURSION, NESTING_MAX},
        {CL_ENGINE_MAX_FILES, MEMBERS_MAX},
        {CL_ENGINE_MAX_SCANTIME, 0},  /* the server keeps the deadline */
        {CL_ENGINE_DISABLE_CACHE, 1}, /* a hit would look like a scan that never ran */
        {CL_ENGINE_AC_ONLY, needs_one_matcher(config)},
    };
    cl_error_t result = cl_engine_set_str(engine, CL_ENGINE_TMPDIR, config->scratch_dir);
    for (size_t i = 0; result == CL_SUCCESS && i < COUNT(settings); i++) {
        result = cl_engine_set_num(engine, settings[i].field, settings[i].value);
    }
    return check(result, "cannot configure libclamav", e);
}

/* libclamav loads only from a path, and tells the format by its ending. */
static bool load_embedded(struct cl_engine *engine, const struct embedded *file, const char *dir,
                          unsigned *count, struct err *e) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SCRATCH_PREFIX "%s", dir, strrchr(file->name, '/') + 1);
    FILE *copy = fopen(path, "we");
    bool written = copy && fwrite(file->bytes, file->size, 1, copy) == 1;
    written = copy && fclose(copy) == 0 && written;
    bool ok = (written || fail_errno(e, "cannot write to the temp folder %s", dir)) &&
              check(cl_load(path, engine, count, CL_DB_STDOPT), "cannot load the baseline", e);
    unlink(path);
    return ok;
}

static bool load_baseline(struct cl_engine *engine, const char *scratch_dir, unsigned *count,
                          struct err *e) {
    for (const struct embedded *file = embedded_files; file->name; file++) {
        if (!load_embedded(engine, file, scratch_dir, count, e)) return false;
    }
    return *count > 0 || fail(e, ERR_INVALID, "this build holds no baseline signatures");
}

/* cl_load gives one error for a folder without signatures and for a file that won't open. */
static bool load_folder(struct cl_engine *engine, const char *dir, unsigned *count, struct err *e) {
    if (access(dir, R_OK | X_OK) != 0)
        return errno == ENOENT || fail_errno(e, "cannot read %s, of signature_dirs", dir);

    bool has_signatures = false;
    if (!check(check_for_signatures(dir, &has_signatures), "cannot list a folder of signature_dirs",
               e))
        return false;
    if (!has_signatures) return true;
    return check(cl_load(dir, engine, count, CL_DB_STDOPT),
                 "a signature file is broken; replace or remove it", e);
}

/* These signatures repeat those of the folders, so they are not counted. A reload may have two
 * scanners loading at once, hence the process id in the name. */
static bool load_large_hashes(struct cl_engine *engine, const struct engine_config *config,
                              struct err *e) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SCRATCH_PREFIX "%d.hsb", config->scratch_dir, getpid());
    FILE *out = fopen(path, "we");
    if (!out) return fail_errno(e, "cannot write to the temp folder %s", config->scratch_dir);
    bool ok = true;
    for (char *const *dir = config->signature_dirs; ok && *dir; dir++) {
        if (access(*dir, F_OK) != 0) continue;
        ok = large_hashes_translate(*dir, config->limits.window_bytes, out, e);
    }
    bool is_empty = ftell(out) == 0;
    if (fclose(out) != 0 && ok)
        ok = fail_errno(e, "cannot write to the temp folder %s", config->scratch_dir);

    unsigned count = 0;
    if (ok && !is_empty)
        ok = check(cl_load(path, engine, &count, CL_DB_STDOPT), "cannot load the hashes", e);
    unlink(path);
    return ok;
}

/* libclamav loads a .cvd or .cld only if it bears ClamAV's digital signature. */
static bool has_official(char *const *dirs, const char *database) {
    static const char *const endings[] = {"cvd", "cld"};
    for (char *const *dir = dirs; *dir; dir++) {
        for (size_t i = 0; i < COUNT(endings); i++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s/%s.%s", *dir, database, endings[i]);
            if (access(path, F_OK) == 0) return true;
        }
    }
    return false;
}

/* The engine remembers the date of "daily" alone, so each container's own header is read. */
static uint32_t newest_date_s(const char *dir) {
    uint32_t newest_s = 0;
    DIR *listing = opendir(dir);
    if (!listing) return 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", dir, entry->d_name);
        struct cl_cvd *header = fnmatch("*.c[vlu]d", entry->d_name, 0) ? NULL : cl_cvdhead(path);
        if (!header) continue;
        newest_s = LARGER(newest_s, header->stime);
        cl_cvdfree(header);
    }
    closedir(listing);
    return newest_s;
}

static void describe_signatures(const struct cl_engine *engine, unsigned baseline_count,
                                unsigned count, struct scan_greeting *greeting) {
    char more[48] = "";
    if (greeting->has_official_signatures) {
        snprintf(more, sizeof more, ", daily %lld",
                 cl_engine_get_num(engine, CL_ENGINE_DB_VERSION, NULL));
    } else if (count > baseline_count) {
        TEXT_COPY(more, ", custom");
    }
    snprintf(greeting->signatures, sizeof greeting->signatures, "baseline %d%s (%u signatures)",
             BASELINE_VERSION, more, count);
}

/* The baseline is loaded first, so that a list of signatures to ignore, in signature_dirs, cannot
 * apply to it. */
static bool load_signatures(struct cl_engine *engine, const struct engine_config *config,
                            struct scan_greeting *greeting, struct err *e) {
    unsigned count = 0;
    if (!load_baseline(engine, config->scratch_dir, &count, e)) return false;
    unsigned baseline_count = count;
    for (char *const *dir = config->signature_dirs; *dir; dir++) {
        if (!load_folder(engine, *dir, &count, e)) return false;
        uint32_t built_s = newest_date_s(*dir);
        greeting->signatures_built_s = LARGER(greeting->signatures_built_s, built_s);
    }
    describe_signatures(engine, baseline_count, count, greeting);
    return load_large_hashes(engine, config, e);
}

/* Makes libc and OpenSSL load the files that they read on first use, which a confined child could
 * not open. */
static void warm_up(void) {
    unsigned char digest[SHA256_HASH_SIZE];
    cl_hash_data("md5", "", 0, digest, NULL);
    cl_hash_data("sha1", "", 0, digest, NULL);
    cl_hash_data("sha256", "", 0, digest, NULL);
    tzset();
}

struct cl_engine *engine_load(const struct engine_config *config, struct scan_greeting *greeting,
                              struct err *e) {
    greeting->has_official_signatures = has_official(config->signature_dirs, "main") &&
                                        has_official(config->signature_dirs, "daily");
    if (config->require_official && !greeting->has_official_signatures) {
        err_set(e, ERR_NOT_FOUND,
                "signature_dirs lacks ClamAV's main and daily databases, which were there before "
                "or which require_official_signatures demands; `apt install clamav-freshclam` "
                "fetches them into /var/lib/clamav, and scanning then starts by itself");
        return NULL;
    }

    cl_set_clcb_msg(on_message);
    if (!check(cl_init(CL_INIT_DEFAULT), "cannot start libclamav", e)) return NULL;
    struct cl_engine *engine = cl_engine_new();
    if (!engine) die("cannot allocate libclamav's engine");
    warm_up();
    if (configure(engine, config, e) && certificates_configure(engine, config, e) &&
        load_signatures(engine, config, greeting, e) &&
        check(cl_engine_compile(engine), "cannot compile the signatures", e) &&
        check(cl_engine_set_str(engine, CL_ENGINE_TMPDIR, "."), "cannot configure libclamav", e))
        return engine;
    cl_engine_free(engine);
    return NULL;
}
