/* libclamav's cl_statchkdir misses a deleted file, and a second write within a second. */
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

struct census {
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

/* What libclamav loads from a folder; so not freshclam's notes, nor a download under way. */
static bool holds_signatures(const char *name) {
    static const char *const endings[] = {
        "cat",  "cbc", "cdb", "cfg", "cld", "crb", "cud",  "cvd", "db",   "fp",
        "ftm",  "gdb", "hdb", "hdu", "hsb", "hsu", "idb",  "ign", "ign2", "imp",
        "ioc",  "ldb", "ldu", "mdb", "mdu", "msb", "msu",  "ndb", "ndu",  "pdb",
        "pwdb", "rmd", "sdb", "sfp", "wdb", "yar", "yara", "zmd",
    };
    return ends_in(name, endings, COUNT(endings));
}

/* A sum, since the order of a folder's entries means nothing. */
static void fingerprint(struct census *census, const void *facts, size_t size) {
    struct hash hash = sha256_of(facts, size);
    hash.hex[2 * sizeof census->fingerprint] = '\0';
    census->fingerprint += strtoull(hash.hex, NULL, 16);
}

static void count_file(struct census *census, int folder, const char *name) {
    static const char *const signed_endings[] = {"cvd", "cld"};
    struct stat file = {0};
    fstatat(folder, name, &file, 0); /* a dangling link counts too, since it breaks the load */
    int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                       file.st_ctim.tv_nsec};
    fingerprint(census, facts, sizeof facts);

    if (!ends_in(name, signed_endings, COUNT(signed_endings))) {
        census->plain_bytes += file.st_size;
        return;
    }
    census->has_main |= text_equal(name, "main.cvd") || text_equal(name, "main.cld");
    census->has_daily |= text_equal(name, "daily.cvd") || text_equal(name, "daily.cld");
}

static void count_folder(struct census *census, const char *dir) {
    DIR *folder = opendir(dir);
    if (!folder) {
        if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) census->error = errno;
        if (errno != ENOENT) fingerprint(census, dir, strlen(dir));
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (holds_signatures(entry->d_name)) count_file(census, dirfd(folder), entry->d_name);
    }
    closedir(folder);
}

struct signature_files signature_files_in(const char *const *dirs) {
    struct census census = {0};
    for (const char *const *dir = dirs; *dir; dir++) count_folder(&census, *dir);
    bool has_official = census.has_main && census.has_daily;
    return (struct signature_files){
        .fingerprint = census.fingerprint,
        .has_official = has_official,
        .memory_bytes = (has_official ? OFFICIAL_SIGNATURES_BYTES : 0) +
                        LOADED_BYTES_PER_BYTE * census.plain_bytes,
        .error = census.error,
    };
}
