/* Hash signatures for files that are scanned in windows, which libclamav never sees whole.
 *
 * Each signature "HASH:SIZE:NAME" that could match such a file gets a second one of the same name,
 * which matches a short label made of HASH and SIZE. A scan hashes the file itself and has
 * libclamav scan the labels. So names, ignore lists and version ranges work as for any other
 * signature. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/err.h"

#define HASH_KINDS 3 /* MD5, SHA-1 and SHA-256 */

struct hash_labels {
    size_t count;
    char texts[2 * HASH_KINDS][128]; /* for each kind, with the file's size and with any size */
};

/* Reads the .hdb and .hsb files in `dir`, and writes to `out` the lines of an .hsb file, for the
 * signatures whose size is above `min_bytes` or open. It blocks on disk. */
bool large_hashes_translate(const char *dir, int64_t min_bytes, FILE *out, struct err *e);

/* Reads the whole file, but only if a signature was translated. False if it cannot. */
bool large_hashes_label(int fd, int64_t size, struct hash_labels *labels);
