/* libclamav's cl_statchkdir is not used, since it misses a deleted file, and a second write within
 * one second. */
#include "workers/signature_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/text.h"

#define LOADED_BYTES_PER_BYTE 2 /* of plain signatures, at least; see docs/admin/signatures.md */

struct summary {
    uint64_t fingerprint;
    bool has_main;
    bool has_daily;
    int64_t plain_bytes;
    int error;
};

static bool ends_in(const char *name, const char *const *endings, size_t count) {
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < count; i++) {
        if (text_equal_any_case(dot + 1, endings[i])) return true;
    }
    return false;
}

/* Whether libclamav would load a file of that name. It skips freshclam's own notes, and a download
 * that is under way. */
static bool holds_signatures(const char *name) {
    static const char *const endings[] = {
        "cat",  "cbc", "cdb", "cfg", "cld", "crb", "cud",  "cvd", "db",   "fp",
        "ftm",  "gdb", "hdb", "hdu", "hsb", "hsu", "idb",  "ign", "ign2", "imp",
        "ioc",  "ldb", "ldu", "mdb", "mdu", "msb", "msu",  "ndb", "ndu",  "pdb",
        "pwdb", "rmd", "sdb", "sfp", "wdb", "yar", "yara", "zmd",
    };
    return ends_in(name, endings, COUNT(endings));
}

/* The files' hashes are added up, so that the order in which a folder lists them does not matter.
 */
static void fingerprint(struct summary *summary, const void *facts, size_t size) {
    struct hash hash = sha256_of(facts, size);
    hash.hex[2 * sizeof summary->fingerprint] = '\0';
    summary->fingerprint += strtoull(hash.hex, NULL, 16);
}

static void count_file(struct summary *summary, int folder, const char *name) {
    static const char *const signed_endings[] = {"cvd", "cld"};
    struct stat file = {0};
    fstatat(folder, name, &file, 0); /* a dangling link counts too, since it breaks the load */
    int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                       file.st_ctim.tv_nsec};
    fingerprint(summary, facts, sizeof facts);

    if (!ends_in(name, signed_endings, COUNT(signed_endings))) {
        summary->plain_bytes += file.st_size;
        return;
    }
    summary->has_main |= text_equal(name, "main.cvd") || text_equal(name, "main.cld");
    summary->has_daily |= text_equal(name, "daily.cvd") || text_equal(name, "daily.cld");
}

static void count_folder(struct summary *summary, const char *dir) {
    DIR *folder = opendir(dir);
    if (!folder) {
        if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) summary->error = errno;
        if (errno != ENOENT) fingerprint(summary, dir, strlen(dir));
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (holds_signatures(entry->d_name)) count_file(summary, dirfd(folder), entry->d_name);
    }
    closedir(folder);
}

struct signature_files signature_files_in(const char *const *dirs) {
    struct summary summary = {0};
    for (const char *const *dir = dirs; *dir; dir++) count_folder(&summary, *dir);
    bool has_official = summary.has_main && summary.has_daily;
    return (struct signature_files){
        .fingerprint = summary.fingerprint,
        .has_official = has_official,
        .memory_bytes = (has_official ? OFFICIAL_SIGNATURES_BYTES : 0) +
                        LOADED_BYTES_PER_BYTE * summary.plain_bytes,
        .error = summary.error,
    };
}
