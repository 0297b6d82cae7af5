#include "workers/ffmpeg.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/err.h"
#include "base/text.h"
#include "sandbox/message.h"

/* The files are opened again by these paths, since "pipe:0" and "pipe:1" cannot seek. */
#define INPUT_PATH "/proc/self/fd/0"
#define OUTPUT_PATH "/proc/self/fd/1"

/* Without an index a seek may land between key frames, so decoding starts this much earlier. */
#define SEEK_LEAD_MS (3 * SECOND_MS)

#define DEINTERLACE "yadif=deint=interlaced" /* passes other frames on untouched */

/* As for a still picture, 203 nits is white, and light above half of that is compressed. */
#define TONE_MAP \
    "zscale=t=linear:npl=203:tin=%d:pin=bt2020:min=bt2020nc,format=gbrpf32le,zscale=p=bt709," \
    "tonemap=mobius:param=0.5,zscale=t=bt709:m=bt709:r=tv"

/* ffprobe is taken from ffmpeg's real folder, so that the two are of one version. */
bool ffmpeg_find(struct ffmpeg *ffmpeg, struct failure *failure) {
    char real[PATH_MAX];
    if (program_find("ffmpeg", ffmpeg->path) && realpath(ffmpeg->path, real)) {
        int folder_bytes = (int)SMALLER(strrchr(real, '/') - real, PROGRAM_PATH_CAPACITY - 1);
        snprintf(ffmpeg->probe_path, sizeof ffmpeg->probe_path, "%.*s/ffprobe", folder_bytes, real);
        return true;
    }
    failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                "This is a video, and its poster needs the ffmpeg package. Install it (apt install "
                "ffmpeg), and the poster is made without a restart.");
    return false;
}

struct command {
    struct arena *arena;
    const char *words[96]; /* ends with NULL */
    size_t count;
};

static void add_word(struct command *c, const char *word) {
    if (c->count + 1 == COUNT(c->words)) die("a command line has too many words");
    c->words[c->count++] = word;
}

static void add_words(struct command *c, char *text) {
    while (text) add_word(c, strsep(&text, " "));
}

/* Splits at spaces. Only our own texts and numbers are formatted, never any from a file. */
#define ADD(c, ...) add_words(c, arena_printf((c)->arena, __VA_ARGS__))

static void add_input(struct command *c, const struct ffmpeg_input *input) {
    long long start = input->clip.offset;
    ADD(c, "-f %s -protocol_whitelist", input->container->demuxer);
    if (start == 0) {
        ADD(c, "file -i " INPUT_PATH);
    } else {
        ADD(c, "file,subfile -i subfile,,start,%lld,end,%lld,,:" INPUT_PATH, start,
            start + input->clip.size_bytes);
    }
}

static void add_ffmpeg(struct command *c, const struct ffmpeg_input *input, int64_t threads) {
    add_word(c, input->programs.path);
    ADD(c, "-v error -nostdin -filter_threads %d -threads %d -max_pixels %d", (int)threads,
        (int)threads, (int)SMALLER(input->max_pixels, INT32_MAX));
}

/* Tags are printed as they are stored, since many are not in UTF-8. */
void ffmpeg_start_probe(const struct launcher *launcher, struct launch *launch,
                        const struct ffmpeg_input *input) {
    struct command c = {.arena = launch->arena};
    add_word(&c, input->programs.probe_path);
    ADD(&c, "-v error -threads 1 -of flat=string_validation=ignore -show_entries " PROBE_ENTRIES);
    add_input(&c, input);
    launch_start(launcher, launch, c.words);
}

void ffmpeg_start_poster(const struct launcher *launcher, struct launch *launch,
                         const struct ffmpeg_input *input, int64_t at_ms) {
    struct command c = {.arena = launch->arena};
    long long lead_ms = input->container->has_index ? 0 : SMALLER(at_ms, SEEK_LEAD_MS);
    add_ffmpeg(&c, input, 1);
    ADD(&c, "-noautorotate");
    if (at_ms > lead_ms) ADD(&c, "-ss %lldms", at_ms - lead_ms);
    add_input(&c, input);
    const char *skip = lead_ms > 0 ? arena_printf(c.arena, "trim=start=%lldms,", lead_ms) : "";
    ADD(&c,
        "-map 0:V:0 -frames:v 1 -vf %s" DEINTERLACE
        ",scale='min(iw,%d)':'min(ih,%d)':flags=lanczos+accurate_rnd+full_chroma_int",
        skip, RENDER_POSTER_MAX_SIDE, RENDER_POSTER_MAX_SIDE);
    ADD(&c, "-pix_fmt rgb24 -threads 1 -c:v ppm -f image2pipe pipe:1");
    launch_start(launcher, launch, c.words);
}

/* ffmpeg turns the frames upright by itself, before these filters. The picture is shrunk before its
 * tones are mapped, which costs the most. */
static void add_encoded_video(struct command *c, const struct copy_plan *plan) {
    const struct streams *streams = &plan->streams;
    struct dimensions size = playback_dimensions(streams);
    const char *tone_map =
        streams->is_hdr ? arena_printf(c->arena, "," TONE_MAP, streams->transfer) : "";
    ADD(c, "-vf %s" DEINTERLACE ",scale=%u:%u:out_range=tv,setsar=1%s,format=yuv420p",
        streams->is_fast ? "fps=60," : "", size.width, size.height, tone_map);
    ADD(c, "-fps_mode vfr -c:v libx264 -preset veryfast -crf 23 -maxrate 8M -bufsize 16M");
    ADD(c, "-level 4.2 -threads %d", (int)plan->threads);
}

/* Camcorders and dashcams put their position into the SEI messages of H.264, which are its units of
 * type 6. No player needs them. */
static void add_copied_video(struct command *c) {
    ADD(c, "-c:v copy -bsf:v filter_units=remove_types=6");
}

static void add_audio(struct command *c, const struct streams *streams) {
    if (streams->audio == NO_STREAM) return;
    ADD(c, "-map 0:%d -c:a %s", streams->audio,
        streams->audio_plays
            ? "copy"
            : "aac -af aformat=sample_rates=44100|48000:channel_layouts=mono|stereo");
}

void ffmpeg_start_copy(const struct launcher *launcher, struct launch *launch,
                       const struct ffmpeg_input *input, const struct copy_plan *plan) {
    struct command c = {.arena = launch->arena};
    add_ffmpeg(&c, input, plan->threads);
    ADD(&c, "-fflags +genpts");
    add_input(&c, input);
    ADD(&c, "-map_metadata -1 -map_chapters -1 -max_muxing_queue_size 4096 -map 0:%d",
        plan->streams.video);
    if (plan->encodes_video) {
        add_encoded_video(&c, plan);
    } else {
        add_copied_video(&c);
    }
    add_audio(&c, &plan->streams);
    ADD(&c, "-abort_on empty_output -f mp4 -movflags %s",
        launch->may_seek_output ? "+faststart -y " OUTPUT_PATH : "frag_keyframe+empty_moov pipe:1");
    launch_start(launcher, launch, c.words);
}

/* The log's first line names the cause. It may begin with "[h264 @ 0x55d0c0ffee00] ", or with the
 * input's path. */
static void copy_message(const char *log, char *message, size_t capacity) {
    char line[200];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(log, "\n"), log);
    const char *prefix_end = line[0] == '[' ? strstr(line, "] ") : NULL;
    const char *after_name = text_after(line, INPUT_PATH ": ");
    message_text_set(message, capacity,
                     prefix_end   ? prefix_end + 2
                     : after_name ? after_name
                                  : line);
}

/* A decoder that gets no memory for a frame says only "get_buffer() failed". It says the same after
 * it has refused a picture's size, which more memory would not help. */
static bool lacked_memory(const char *log) {
    if (strstr(log, "Cannot allocate memory")) return true;
    return strstr(log, "get_buffer() failed") && !strstr(log, "Picture size");
}

bool ffmpeg_succeeded(const struct launch *launch, struct failure *failure) {
    *failure = launch->failure;
    if (failure->class != FAILURE_NONE) return false;
    if (launch->exit_status == 0) return true;
    char message[120];
    copy_message(launch->log, message, sizeof message);
    if (lacked_memory(launch->log)) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY, "ffmpeg ran out of memory.");
    } else if (strstr(launch->log, "No space left on device")) {
        failure_set(failure, FAILURE_ENVIRONMENT, REASON_NONE, "the disk is full");
    } else if (launch->exit_status == COMMAND_NOT_STARTED) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video, and ffmpeg does not start in the sandbox. Install the "
                    "system's ffmpeg package. %s",
                    message);
    } else if (strstr(launch->log, "Decoder (codec") || strstr(launch->log, "no decoder found")) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video in a codec that the installed ffmpeg cannot decode.");
    } else if (strstr(launch->log, "Unknown encoder") || strstr(launch->log, "No such filter")) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "The installed ffmpeg was built without a part that is needed: %s", message);
    } else {
        failure_set(failure, FAILURE_PERMANENT, REASON_CORRUPT,
                    "The video is damaged. ffmpeg says: %s", message);
    }
    return false;
}

/* The program shares the output's offset with us, so the offset tells how much it has written. If a
 * later poster fails, the black one that there is already has to do. */
bool ffmpeg_note_step(const struct launch *launch, struct program_step step,
                      struct program_progress *progress, struct failure *failure) {
    bool ok = ffmpeg_succeeded(launch, failure);
    if (step.program == PROGRAM_PROBE) {
        progress->probe_bytes = lseek(launch->output_fd, 0, SEEK_CUR);
        return ok;
    }
    progress->poster_runs++;
    bool is_excused = failure->class == FAILURE_PERMANENT || failure->class == FAILURE_TRANSIENT;
    if (progress->poster_runs == 1 || !is_excused) return ok;
    progress->poster_runs = RENDER_POSTER_RUNS_MAX;
    *failure = (struct failure){0};
    return true;
}
