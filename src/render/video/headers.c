#include "render/video/headers.h"

#include <string.h>

#define HEAD_BYTES 4096
#define ASF_HEADER "\x30\x26\xb2\x75"
#define ASF_FILE_PROPERTIES "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65"
#define MATROSKA_HEADER "\x1a\x45\xdf\xa3"
#define MATROSKA_SEGMENT "\x18\x53\x80\x67"
#define SECONDS_FROM_1601_TO_1970 11644473600ULL
#define YEAR_9999_BEGINS_S 253370764800ULL

/* The stated size leaves out the first eight bytes, but some cameras count them, so they are not
 * added. A file that was written to a pipe has the largest size. */
static struct header read_avi(const uint8_t *head) {
    uint32_t size = little_endian(head + 4, 4);
    return (struct header){.file_bytes = size == UINT32_MAX ? 0 : size};
}

/* The segment holds all the rest. The first set bit of its size says how long that size is, and a
 * size with all other bits set is unknown, as in a recording. */
static struct header read_matroska(const uint8_t *head) {
    const uint8_t *segment = memmem(head, 128, MATROSKA_SEGMENT, 4);
    if (!segment || segment[4] == 0) return (struct header){0};
    size_t length = 1;
    while (!(segment[4] & 0x100 >> length)) length++;
    uint64_t mask = (1ULL << 7 * length) - 1;
    uint64_t size = get_number(segment + 4, length, ORDER_BIG) & mask;
    uint64_t start = (size_t)(segment - head) + 4 + length;
    return (struct header){.file_bytes = size == mask ? 0 : start + size};
}

/* The time counts tenths of a microsecond from 1601. Neither field is valid in a broadcast. */
static struct header read_asf(const uint8_t *head) {
    enum { SIZE_AT = 40, TIME_AT = 48, FLAGS_AT = 88, BROADCAST = 1 };
    const uint8_t *properties = memmem(head, HEAD_BYTES - FLAGS_AT, ASF_FILE_PROPERTIES, 16);
    if (!properties || properties[FLAGS_AT] & BROADCAST) return (struct header){0};
    struct header header = {.file_bytes = get_number(properties + SIZE_AT, 8, ORDER_LITTLE)};
    uint64_t seconds = get_number(properties + TIME_AT, 8, ORDER_LITTLE) / 10000000;
    if (seconds <= SECONDS_FROM_1601_TO_1970) return header;
    seconds -= SECONDS_FROM_1601_TO_1970;
    if (seconds < YEAR_9999_BEGINS_S)
        header.created = (struct taken_time){.known = true, .wall_s = (int64_t)seconds};
    return header;
}

struct header header_read(struct source *source) {
    uint8_t head[HEAD_BYTES] = {0};
    source_copy(source, 0, head, sizeof head);
    if (memcmp(head + 8, "AVI ", 4) == 0) return read_avi(head);
    if (memcmp(head, MATROSKA_HEADER, 4) == 0) return read_matroska(head);
    if (memcmp(head, ASF_HEADER, 4) == 0) return read_asf(head);
    return (struct header){0};
}
