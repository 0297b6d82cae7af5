#include "samples.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <jpeglib.h>

const struct render_limits default_limits = {
    .max_pixels = 268435456, .max_side = 65535, .max_frames = 5000, .memory_bytes = GIB};

uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

static void run_into(int output, char *const *words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t pid;
    int status;
    assert_int_equal(posix_spawnp(&pid, words[0], &actions, NULL, words, environ), 0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
    posix_spawn_file_actions_destroy(&actions);
}

struct buffer sample_convert(const char *arguments, ...) {
    char line[400];
    va_list args;
    va_start(args, arguments);
    vsnprintf(line, sizeof line, arguments, args);
    va_end(args);

    /* Dithering costs a tenth of a second, however small the picture. */
    char *words[48] = {(char[]){"convert"}, (char[]){"+dither"}};
    char *rest = line;
    for (size_t i = 2; rest && i + 1 < COUNT(words); i++) words[i] = strsep(&rest, " ");
    int fd = memfd_create("sample", MFD_CLOEXEC);
    run_into(fd, words);

    struct buffer file = {0};
    char piece[65536];
    for (ssize_t got; (got = pread(fd, piece, sizeof piece, (off_t)file.size)) > 0;) {
        buffer_add(&file, piece, (size_t)got);
    }
    close(fd);
    return file;
}

static void plan_scans(struct jpeg_compress_struct *info, struct jpeg_recipe recipe) {
    static jpeg_scan_info scans[3 * DCTSIZE2];
    int count = 0;
    for (int c = 0; c < 3; c++) {
        if (recipe.scan_per_component) scans[count++] = (jpeg_scan_info){1, {c}, 0, 63, 0, 0};
        for (int i = 0; recipe.scan_per_coefficient && i < DCTSIZE2; i++) {
            scans[count++] = (jpeg_scan_info){1, {c}, i, i, 0, 0};
        }
    }
    info->scan_info = count > 0 ? scans : NULL;
    info->num_scans = count;
    if (recipe.progressive) jpeg_simple_progression(info);
}

struct buffer sample_jpeg(struct jpeg_recipe recipe) {
    if (recipe.size.width == 0) recipe.size = (struct dimensions){96, 96};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = recipe.size.width;
    info.image_height = recipe.size.height;
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    if (recipe.rgb) jpeg_set_colorspace(&info, JCS_RGB);
    info.arith_code = recipe.arithmetic;
    info.restart_in_rows = recipe.restart_rows;
    plan_scans(&info, recipe);

    jpeg_start_compress(&info, TRUE);
    if (recipe.exif.size > 0) {
        jpeg_write_marker(&info, JPEG_APP0 + 1, (const JOCTET *)recipe.exif.bytes,
                          (unsigned)recipe.exif.size);
    }
    for (uint64_t seed = 1; info.next_scanline < info.image_height;) {
        static JSAMPLE row[3 * JPEG_MAX_DIMENSION];
        for (size_t i = 0; i < 3 * (size_t)info.image_width; i++)
            row[i] = (JSAMPLE)next_random(&seed);
        jpeg_write_scanlines(&info, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);

    struct buffer file = {0};
    buffer_add(&file, bytes, size);
    free(bytes);
    return file;
}

bool sample_of_kind(size_t index, struct buffer *file) {
    static const char *const endings[] = {
        "jpg:-",
        "-sampling-factor 4x1 jpg:-",
        "-interlace Plane jpg:-",
        "-colorspace Gray jpg:-",
        "-colorspace CMYK jpg:-",
        "PNG24:-",
        "-colors 16 PNG8:-",
        "-interlace PNG PNG64:-",
        "webp:-",
        "-alpha set -channel A -evaluate set 50% webp:-",
        "-define webp:lossless=true webp:-",
        "gif:-",
        "-interlace GIF gif:-",
        "BMP3:-",
        "-alpha set bmp:-",
        "-colors 16 -compress None BMP3:-",
        "-colors 99 -compress RLE BMP3:-",
        "-colors 16 BMP2:-",
        "-compress LZW tiff:-",
        "-colors 16 -define tiff:tile-geometry=32x16 tiff:-",
    };
    if (index >= COUNT(endings)) return false;
    static struct buffer made[COUNT(endings)];
    if (made[index].size == 0)
        made[index] =
            sample_convert("-seed 1 -size 45x31 plasma: -depth 8 -strip %s", endings[index]);
    *file = (struct buffer){0};
    buffer_add(file, made[index].bytes, made[index].size);
    return true;
}

void add_big_endian(struct buffer *b, size_t value, size_t bytes) {
    while (bytes-- > 0) buffer_add(b, &(uint8_t){(uint8_t)(value >> 8 * bytes)}, 1);
}

struct buffer sample_exif(const struct sample_tag *tags, size_t count) {
    enum { FORMAT_TEXT = 2, FORMAT_SHORT = 3 };
    struct buffer block = {0};
    buffer_add(&block, "Exif\0\0MM\0*\0\0\0\x08", 14);
    add_big_endian(&block, count, 2);

    size_t text_offset = 8 + 2 + 12 * count + 4;
    for (const struct sample_tag *t = tags; t < tags + count; t++) {
        size_t text_size = t->text ? strlen(t->text) + 1 : 0;
        add_big_endian(&block, t->tag, 2);
        add_big_endian(&block, t->text ? FORMAT_TEXT : FORMAT_SHORT, 2);
        add_big_endian(&block, t->text ? text_size : 1, 4);
        add_big_endian(&block, t->text ? text_offset : (size_t)t->number << 16, 4);
        text_offset += text_size;
    }
    add_big_endian(&block, 0, 4);
    for (const struct sample_tag *t = tags; t < tags + count; t++) {
        if (t->text) buffer_add(&block, t->text, strlen(t->text) + 1);
    }
    return block;
}

int sample_open(const struct buffer *file) {
    int fd = memfd_create("sample", MFD_CLOEXEC);
    assert_int_equal(write(fd, file->bytes, file->size), file->size);
    return fd;
}

struct render_result sample_render(const struct buffer *file, struct render_limits limits) {
    struct render_result result;
    int fd = sample_open(file);
    render_picture(fd, &limits, &result);
    close(fd);
    return result;
}

enum reason sample_outcome(const struct buffer *file) {
    struct render_result result = sample_render(file, default_limits);
    assert_int_equal(result.needs_bytes, 0);
    render_result_release(&result);
    return result.failure.reason;
}
