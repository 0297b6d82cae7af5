/* Sums up the files in the signature folders by their names, sizes and times. It blocks on the
 * disk. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

#define OFFICIAL_SIGNATURES_BYTES (1300 * MIB) /* in memory; ClamAV's manual says 1.2 GiB */
#define OTHERS_BYTES (256 * MIB)               /* for the system, the server and a small render */

struct signature_files {
    uint64_t fingerprint; /* changes when a file is added, written, replaced or deleted */
    bool has_official;    /* "main" and "daily"; only a load can tell whether they are genuine */
    int64_t memory_bytes; /* about what they take once they are loaded */
    int error; /* an errno, such as EMFILE, that kept it from looking; the rest is then unset */
};

struct signature_files signature_files_in(const char *const *dirs); /* `dirs` ends with NULL. */
