#include "render/video/camcorder.h"

#include <stdio.h>
#include <string.h>

#define PACKET_BYTES 188
#define PACKETS_MAX 2000
#define FRAME_HEAD_BYTES 4096

/* The UUID of AVCHD's message in the H.264 stream, and its name. */
#define MDPM "\x17\xee\x8c\x60\xf8\x4d\x11\xd9\x8c\xd6\x08\x00\x20\x0c\x9a\x66MDPM"

/* The tags of that message. Each has four bytes, and a longer value goes on in the next tags. */
enum {
    MDPM_ZONE_AND_MONTH = 0x18,
    MDPM_DAY_AND_TIME = 0x19,
    MDPM_NORTH_OR_SOUTH = 0xb1,
    MDPM_EAST_OR_WEST = 0xb5,
    MDPM_MAKER = 0xe0,
    MDPM_MODEL = 0xe4,
};

struct mdpm {
    uint8_t tags[UINT8_MAX + 1][4];
};

struct frame_head {
    uint8_t bytes[FRAME_HEAD_BYTES];
    size_t size;
    int zeros; /* at its end */
};

/* H.264 puts a byte of 3 after every two zeros, which is no part of the data. */
static void add_payload(struct frame_head *head, const uint8_t *from, const uint8_t *end) {
    for (; from < end && head->size < sizeof head->bytes; from++) {
        if (head->zeros < 2 || *from != 3) head->bytes[head->size++] = *from;
        head->zeros = *from == 0 ? head->zeros + 1 : 0;
    }
}

/* Joins the payloads of the first packets of video. AVCHD puts four bytes before each packet. */
static void read_frame_head(struct source *source, struct frame_head *head) {
    const uint8_t *start = source_peek(source, 0, PACKET_BYTES + 1);
    size_t prefix = start && start[0] == 'G' && start[PACKET_BYTES] == 'G' ? 0 : 4;
    int64_t video_id = -1;
    for (size_t i = 0; i < PACKETS_MAX && head->size < sizeof head->bytes; i++) {
        const uint8_t *packet =
            source_peek(source, i * (prefix + PACKET_BYTES) + prefix, PACKET_BYTES);
        if (!packet) return;
        int64_t id = big_endian(packet + 1, 2) & 0x1fff;
        bool has_adaptation = packet[3] & 0x20;
        size_t payload = has_adaptation ? 5U + packet[4] : 4;
        if (payload >= PACKET_BYTES) continue;
        bool starts_video =
            payload + 4 <= PACKET_BYTES && memcmp(packet + payload, "\0\0\1\xe0", 4) == 0;
        if (video_id < 0 && starts_video) video_id = id;
        if (id == video_id) add_payload(head, packet + payload, packet + PACKET_BYTES);
    }
}

/* The numbers of a date are in binary-coded decimal, so they are printed as hexadecimal. */
static void read_avchd_time(const struct mdpm *mdpm, struct metadata *metadata) {
    const uint8_t *month = mdpm->tags[MDPM_ZONE_AND_MONTH];
    const uint8_t *day = mdpm->tags[MDPM_DAY_AND_TIME];
    char date[32];
    char offset[16] = "";
    snprintf(date, sizeof date, "%02x%02x:%02x:%02x %02x:%02x:%02x", month[1], month[2], month[3],
             day[0], day[1], day[2], day[3]);
    uint8_t zone = month[0];
    if (zone != 0xff) {
        snprintf(offset, sizeof offset, "%c%02d:%02d", zone & 0x20 ? '-' : '+', zone >> 1 & 0x0f,
                 zone & 1 ? 30 : 0);
    }
    struct taken_time taken = taken_time_parse(date, offset);
    if (taken.known) metadata->taken = taken;
}

/* The tag of the side is followed by degrees, minutes and seconds, each a fraction. */
static double degrees_of(const struct mdpm *mdpm, int side_tag) {
    double degrees = 0;
    for (int i = 3; i > 0; i--) {
        const uint8_t *fraction = mdpm->tags[side_tag + i];
        uint32_t divisor = big_endian(fraction + 2, 2);
        degrees = degrees / 60 + (divisor ? (double)big_endian(fraction, 2) / divisor : 0);
    }
    uint8_t side = mdpm->tags[side_tag][0];
    return side == 'S' || side == 'W' ? -degrees : degrees;
}

static void read_avchd_camera(const struct mdpm *mdpm, struct metadata *metadata) {
    enum { SONY = 0x0108 };
    static const struct {
        uint32_t code;
        const char *name;
    } makers[] = {{0x0103, "Panasonic"}, {SONY, "Sony"}, {0x1011, "Canon"}, {0x1104, "JVC"}};
    uint32_t code = big_endian(mdpm->tags[MDPM_MAKER], 2);
    char model[3 * 4 + 1] = "";
    for (size_t i = 0; code == SONY && i < 3; i++)
        memcpy(model + 4 * i, mdpm->tags[MDPM_MODEL + i], 4);
    for (size_t i = 0; i < COUNT(makers); i++) {
        if (makers[i].code == code) metadata_set_camera(metadata, makers[i].name, model);
    }
}

void camcorder_read_avchd(struct source *source, struct metadata *metadata) {
    struct frame_head head = {0};
    read_frame_head(source, &head);
    const uint8_t *end = head.bytes + head.size;
    const uint8_t *at = memmem(head.bytes, head.size, MDPM, sizeof MDPM - 1);
    if (!at || end - at < (ptrdiff_t)sizeof MDPM) return;

    struct mdpm mdpm = {0};
    at += sizeof MDPM - 1;
    for (int count = *at++; count > 0 && end - at >= 5; count--, at += 5)
        memcpy(mdpm.tags[at[0]], at + 1, 4);
    read_avchd_time(&mdpm, metadata);
    read_avchd_camera(&mdpm, metadata);
    metadata_set_place(metadata, degrees_of(&mdpm, MDPM_NORTH_OR_SOUTH),
                       degrees_of(&mdpm, MDPM_EAST_OR_WEST));
}

/* A frame of DV is made of blocks of 80 bytes. The first is its header, and the fourth to sixth
 * hold packs of five bytes, among them the date and the time in binary-coded decimal. */
enum { DV_BLOCK_BYTES = 80, DV_PACKS_IN_BLOCK = 15, DV_DATE = 0x62, DV_TIME = 0x63 };

static const uint8_t *find_dv_frame(const uint8_t *at, const uint8_t *end) {
    for (; (at = memmem(at, (size_t)(end - at), "\x1f\x07\0", 3)); at++) {
        if (end - at < 6L * DV_BLOCK_BYTES) return NULL;
        if (at[DV_BLOCK_BYTES] >> 5 == 1 && at[3L * DV_BLOCK_BYTES] >> 5 == 2) return at;
    }
    return NULL;
}

static const uint8_t *find_dv_pack(const uint8_t *frame, uint8_t type) {
    for (size_t i = 0; i < 3UL * DV_PACKS_IN_BLOCK; i++) {
        const uint8_t *block = frame + (3 + i / DV_PACKS_IN_BLOCK) * DV_BLOCK_BYTES;
        const uint8_t *pack = block + 3 + i % DV_PACKS_IN_BLOCK * 5;
        if (pack[0] == type) return pack;
    }
    return NULL;
}

void camcorder_read_dv(struct source *source, struct metadata *metadata) {
    size_t size = (size_t)SMALLER(source->size, SOURCE_WINDOW_BYTES);
    const uint8_t *bytes = source_peek(source, 0, size);
    const uint8_t *frame = bytes ? find_dv_frame(bytes, bytes + size) : NULL;
    const uint8_t *day = frame ? find_dv_pack(frame, DV_DATE) : NULL;
    const uint8_t *time = frame ? find_dv_pack(frame, DV_TIME) : NULL;
    if (!day || !time) return;

    char date[32];
    snprintf(date, sizeof date, "%d%02x:%02x:%02x %02x:%02x:%02x", day[4] < 0x70 ? 20 : 19, day[4],
             day[3] & 0x1f, day[2] & 0x3f, time[4] & 0x3f, time[3] & 0x7f, time[2] & 0x7f);
    struct taken_time taken = taken_time_parse(date, "");
    if (taken.known) metadata->taken = taken;
}
