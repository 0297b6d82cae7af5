#include "scan/archive_search.h"

#include <string.h>

#include "base/bytes.h"

#define ZIP_END_RECORD_BYTES 22
#define ARJ_HEADER_MIN_BYTES 30
#define ARJ_HEADER_MAX_BYTES 2600
#define ARJ_MAIN_HEADER 2

/* Checks whether a match of the magic bytes is a real header. `at` is the match, and `size` reaches
 * to the end of the data. */
typedef bool confirm_fn(const uint8_t *at, size_t size);

/* A zip's end record has two disk numbers and two counts of members, which agree in an archive of
 * one part. Failing that, its comment must end where the file does. */
static bool is_zip_end_record(const uint8_t *at, size_t size) {
    if (size < ZIP_END_RECORD_BYTES) return false;
    bool is_one_part = memcmp(at + 4, at + 6, 2) == 0 && memcmp(at + 8, at + 10, 2) == 0;
    return is_one_part || little_endian(at + 20, 2) == size - ZIP_END_RECORD_BYTES;
}

/* An ARJ header is two magic bytes, a length, that many bytes, a CRC, and extensions up to a length
 * of zero. The main header is followed at once by the magic bytes of the first member. */
static bool is_arj_main_header(const uint8_t *at, size_t size) {
    if (size < 4 + ARJ_HEADER_MIN_BYTES || at[10] != ARJ_MAIN_HEADER) return false;
    size_t length = little_endian(at + 2, 2);
    if (length < ARJ_HEADER_MIN_BYTES || length > ARJ_HEADER_MAX_BYTES) return false;
    size_t next = 4 + length + 4;
    size_t extension = next + 2 <= size ? little_endian(at + next, 2) : 0;
    if (extension > 0) next += 2 + extension + 4; /* ARJ itself writes none, and reads one */
    return next + 4 <= size && memcmp(at + next, "\0\0\x60\xea", 4) == 0;
}

static bool holds(const uint8_t *bytes, size_t size, const char *magic, size_t magic_size,
                  confirm_fn *confirm) {
    const uint8_t *end = bytes + size;
    for (const uint8_t *at = bytes; (at = memmem(at, (size_t)(end - at), magic, magic_size));
         at++) {
        if (!confirm || confirm(at, (size_t)(end - at))) return true;
    }
    return false;
}
#define HOLDS(bytes, size, magic, confirm) holds(bytes, size, magic, sizeof(magic) - 1, confirm)

bool bytes_hold_zip(const uint8_t *bytes, size_t size) {
    return HOLDS(bytes, size, "PK\5\6", is_zip_end_record);
}

bool bytes_hold_archive(const uint8_t *bytes, size_t size) {
    return bytes_hold_zip(bytes, size) || HOLDS(bytes, size, "\x60\xea", is_arj_main_header) ||
           HOLDS(bytes, size, "7z\xbc\xaf\x27\x1c\0", NULL) ||
           HOLDS(bytes, size, "Rar!\x1a\7\0", NULL) || HOLDS(bytes, size, "Rar!\x1a\7\1\0", NULL) ||
           HOLDS(bytes, size, "MSCF\0\0\0\0", NULL);
}
