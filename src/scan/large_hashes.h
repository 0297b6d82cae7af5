/* Makes hash signatures work for files that are scanned in windows, which libclamav never sees
 * whole.
 *
 * For each signature "HASH:SIZE:NAME" that could match such a file, a second one of the same name
 * is loaded, which matches a short text made of HASH and SIZE: a label. A scan hashes the file
 * itself, builds the labels, and has libclamav scan those. So names, ignore lists and version
 * ranges work as for any other signature. */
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

/* Reads the .hdb and .hsb files in `dir`. For each signature whose size is above `min_bytes` or is
 * "*", it writes the signature of its label to `out`, as a line of an .hsb file. It blocks on the
 * disk. */
bool large_hashes_translate(const char *dir, int64_t min_bytes, FILE *out, struct err *e);

/* Hashes the file and builds its labels. If no signature was translated, it reads nothing and gives
 * no labels. Returns false if reading or hashing fails. */
bool large_hashes_label(int fd, int64_t size, struct hash_labels *labels);
