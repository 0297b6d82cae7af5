/* Fuzzes what reads a video beside its boxes: the probe, the headers of other containers, the data
 * of camcorders, the search for a motion photo's video, and the choice of a poster. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "fuzz.h"
#include "model/programs/steps.h"
#include "model/video/probe.h"
#include "outline.h"
#include "reading.h"
#include "render/video/camcorder.h"
#include "render/video/headers.h"
#include "render/video/motion_photo.h"
#include "render/video/posters.h"
#include "render/video/tags.h"
#include "validity.h"

/* Whatever a probe says, the numbers that go into ffmpeg's command line are in range. */
static void check_streams(const char *probe) {
    struct streams streams = probe_streams(probe);
    REQUIRE(streams.video >= NO_STREAM && streams.audio >= NO_STREAM);
    REQUIRE(streams.video != streams.audio || streams.video == NO_STREAM);
    REQUIRE(streams.duration_ms >= 0 && streams.duration_ms <= PLAYING_MAX_MS);
    REQUIRE(streams.quarter_turns >= 0 && streams.quarter_turns <= 3);
    REQUIRE(!(streams.video_plays && streams.is_hdr));

    struct dimensions size = playback_dimensions(&streams);
    REQUIRE(size.width % 2 == 0 && size.height % 2 == 0);
    REQUIRE(LARGER(size.width, size.height) <= 1920);
    REQUIRE(SMALLER(size.width, size.height) <= 1080 && SMALLER(size.width, size.height) >= 2);
}

static void check_metadata(struct decoding *d, const char *probe) {
    static struct tags tags;
    tags = (struct tags){.created = header_read(&d->source).created};
    tags_read_probe(&tags, probe);
    tags_apply(&tags, &d->metadata);
    require_valid_step(d, true);
    camcorder_read_avchd(&d->source, &d->metadata);
    require_valid_step(d, true);
    camcorder_read_dv(&d->source, &d->metadata);
    require_valid_step(d, true);
}

static void check_clip(struct clip clip, const uint8_t *bytes, size_t size) {
    if (clip.playback == PLAYBACK_UNKNOWN) return;
    REQUIRE(clip.offset > 0 && clip.size_bytes > 8 &&
            clip.offset + clip.size_bytes <= (int64_t)size);
    REQUIRE(memcmp(bytes + clip.offset + 4, "ftyp", 4) == 0);
}

static void check(const uint8_t *bytes, size_t size) {
    char *probe = heap_new(size + 1);
    memcpy(probe, bytes, size);
    probe[size] = '\0';
    struct decoding *d = reading_start(bytes, size);
    check_streams(probe);
    check_metadata(d, probe);
    free(probe);

    check_clip(motion_photo_find(&d->source, "image/jpeg"), bytes, size);
    check_clip(motion_photo_find(&d->source, "image/heic"), bytes, size);
    struct poster poster = poster_choose(&d->source, 0);
    REQUIRE(LARGER(poster.size.width, poster.size.height) <= RENDER_POSTER_MAX_SIDE);
    REQUIRE(poster.pixels_offset + 3ULL * poster.size.width * poster.size.height <= size);
}

static void seed_transport_stream(void) {
    static const char start[] =
        "\0\0\0\0G\x41\0\x30\1\0\0\0\1\xe0\0\0\1\6\5\x40"
        "\x17\xee\x8c\x60\xf8\x4d\x11\xd9\x8c\xd6\x08\x00\x20\x0c\x9a\x66MDPM\6"
        "\x18\x27\x20\x19\x04\x19\x24\x22\x24\0\xb1S\0\0\3\0\xb2\0\x0c\0\1\xe0\1\x08\0\0\3\xe4ILCE";
    uint8_t packets[2 * 192] = {[196] = 'G', 1};
    memcpy(packets, start, sizeof start);
    seed_add(packets, sizeof packets);
}

static void seed_dv(void) {
    uint8_t frame[6 * 80] = {0x1f, 7, 0, [80] = 0x3f, [240] = 0x56};
    memcpy(frame + 243, "\x62\xff\xc1\xe2\x24\x63\xff\x80\xb1\xc2", 11);
    seed_add(frame, sizeof frame);
}

static void seed_motion_photo(void) {
    static const char outline[] =
        "[ftypheic][meta][mdat][mpvd[ftypmp42][mdat~1][moov[trak[mdia[hdlr~2vide]]]]]SEFT";
    struct buffer b = {0};
    add_boxes(&b, outline, sizeof outline - 1);
    seed_add_buffer(&b);
}

#define STREAM "\nstreams.stream."

static void add_seeds(void) {
    SEED(STREAM "0.codec_type=\"video\"" STREAM "0.codec_name=\"h264\"" STREAM
                "0.profile=\"High\"" STREAM "0.pix_fmt=\"yuv420p\"" STREAM "0.width=3840" STREAM
                "0.height=2160" STREAM "0.sample_aspect_ratio=\"16:15\"" STREAM
                "0.color_transfer=\"smpte2084\"" STREAM
                "0.side_data_list.side_data.1.rotation=-90" STREAM "1.codec_type=\"audio\"" STREAM
                "1.codec_name=\"aac\"" STREAM "1.channels=2\nformat.duration=\"1.5\"\n");
    SEED("format.tags.TITLE=\"M\xf6we \\\"x\\\"\\n\\\\\"\nformat.tags.keywords=\"a, b;c\"\n"
         "format.tags.location=\"-12.5-045.25/\"\nformat.tags.make=\"Acme\"\n"
         "format.tags.creation_time=\"2024-02-01T02:31:00.000000Z\"\n"
         "format.tags.com_samsung_android_utc_offset=\"-0800\"\n"
         "format.tags.com_apple_quicktime_rating_user=\"4\"\n");
    SEED("RIFF\x20\0\0\0AVI LIST");
    SEED("\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67\1\0\0\0\0\0\1\0");
    SEED("\x30\x26\xb2\x75\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65"
         "........................\x40\0\0\0\0\0\0\0\0\x80\x3e\xd5\xde\xb1\xda\1");
    SEED("P6\n2 1\n255\n\0\0\0\0\0\0P6\n1 2\n255\n\1\1\1\1\1\1P6\n1 1\n255\n\xff\xff\xff");
    seed_transport_stream();
    seed_dv();
    seed_motion_photo();
}

const struct target target = {add_seeds, check, .rounds = 10000};
