/* A render keeps to its limits on size, memory and system calls. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <libexif/exif-tag.h>
#include <malloc.h>
#include <png.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profiles.h"

static void assert_too_large(const struct buffer *file, struct render_limits limits,
                             const char *cause) {
    limits.memory_bytes = 0; /* so the refusal must come before any admission */
    struct render_result result = sample_render(file, limits);
    assert_int_equal(result.failure.class, FAILURE_PERMANENT);
    assert_int_equal(result.failure.reason, REASON_TOO_LARGE);
    assert_non_null(strstr(result.failure.detail, cause));
    assert_memory_equal(result.picture.content_type, "image/", 6);
}

static struct render_limits limited_to(int pixels, int side) {
    return (struct render_limits){
        .max_pixels = pixels, .max_side = side, .max_frames = 1, .memory_bytes = GIB};
}

static void sides_and_pixels_are_limited_exactly(void **state) {
    (void)state;
    struct buffer file;
    for (size_t kind = 0; sample_of_kind(kind, &file); kind++) {
        struct render_result result = sample_render(&file, limited_to(45 * 31, 45));
        assert_true(result.thumbnails[VARIANT_S].size > 0);
        render_result_release(&result);

        assert_too_large(&file, limited_to(45 * 31 - 1, 45), "max_pixels");
        assert_too_large(&file, limited_to(45 * 31, 44), "max_side");
        buffer_release(&file);
    }
}

static void a_small_file_that_claims_a_huge_size_is_too_large(void **state) {
    (void)state;
    const struct {
        const char *format;
        const char *landmark;
        size_t distance;
    } claims[] = {{"jpg", "\xff\xc0", 5}, {"gif", "GIF", 6}, {"BMP2", "BM", 18}};
    for (size_t i = 0; i < COUNT(claims); i++) {
        struct buffer file = sample_convert("rose: %s:-", claims[i].format);
        char *at = memmem(file.bytes, file.size, claims[i].landmark, 2);
        memset(at + claims[i].distance, 0xff, 4);
        assert_too_large(&file, default_limits, "65535 x 65535 pixels, and max_pixels");
        buffer_release(&file);
    }
}

static void jpeg_scans_are_limited(void **state) {
    (void)state;
    struct buffer file = sample_jpeg((struct jpeg_recipe){.scan_per_coefficient = true});
    struct render_result result = sample_render(&file, default_limits);
    assert_int_equal(result.failure.reason, REASON_TOO_LARGE);
    assert_non_null(strstr(result.failure.detail, "100 scans"));
    buffer_release(&file);
}

#ifndef WITH_SANITIZERS /* ASan's allocator does not work under RLIMIT_AS */
/* Enough to read any header and name the real need, and to render a small picture. */
#define LEAST_GRANT_BYTES (16 * MIB)

static int64_t address_space_bytes(void) {
    char pages[64] = {0};
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (read(fd, pages, sizeof pages - 1) <= 0) abort();
    close(fd);
    return strtoll(pages, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static bool allow_only_the_promised_calls(void) {
    /* clang-format off */
    const char *calls[] = {
        "fstat", "newfstatat", "pread64", "brk", "mmap", "mremap", "munmap", "sysinfo", "write",
        "exit_group",
        /* those of a thread */
        "clone", "clone3", "mprotect", "madvise", "futex", "rseq", "set_robust_list",
        "rt_sigaction", "rt_sigprocmask", "exit",
    };
    /* clang-format on */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    for (size_t i = 0; i < COUNT(calls); i++) {
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(calls[i]), 0);
    }
    return seccomp_load(filter) == 0;
}

/* Renders in a child whose address space can grow by `limit_bytes`, and which is told that it has
 * `granted_bytes`. */
static struct render_result render_confined(int fd, int64_t granted_bytes, int64_t limit_bytes) {
    struct render_result result = {0};
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    pid_t child = fork();
    if (child == 0) {
        struct render_limits limits = default_limits;
        limits.memory_bytes = granted_bytes;
        malloc_trim(0);
        rlim_t most = (rlim_t)(address_space_bytes() + limit_bytes);
        if (setrlimit(RLIMIT_AS, &(struct rlimit){most, most}) != 0) _exit(1);
        if (!allow_only_the_promised_calls()) _exit(1);
        render_picture(fd, &limits, &result);
        _exit(write(channel[1], &result, sizeof result) == sizeof result ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(read(channel[0], &result, sizeof result), sizeof result);
    close(channel[0]);
    close(channel[1]);
    return result;
}

/* Asks for the picture's memory need under the smallest grant, then renders it within exactly that
 * much. Returns the need. */
static int64_t assert_estimate_holds(struct buffer file, off_t padded_size) {
    int fd = sample_open(&file);
    if (padded_size) assert_int_equal(ftruncate(fd, padded_size), 0);
    buffer_release(&file);

    int64_t needed = render_confined(fd, 0, LEAST_GRANT_BYTES).needs_bytes;
    assert_true(needed > 0);
    struct render_result result = render_confined(fd, needed, needed);
    assert_string_equal(result.failure.detail, "");
    assert_true(result.thumbnails[VARIANT_S].size > 0);
    close(fd);
    return needed;
}

#define NOISE "-seed 1 -size 300x300 xc: -alpha set -channel RGBA +noise Random +channel -depth 8 "
#define WIDE_GIF "xc:red -page 16000x200 gif:-" /* held whole, however small its frame */
#define TILED(size) NOISE "-write mpr:noise +delete -size " size " tile:mpr:noise "

static void the_memory_asked_for_is_enough(void **state) {
    (void)state;
    const char *pictures[] = {
        TILED("1200x1200") "-quality 100 jpg:-",
        TILED("1200x1200") "-alpha off -quality 10 PNG24:-",
        "-seed 1 -size 900x900 xc: -alpha set -channel RGBA +noise Random -quality 10 PNG32:-",
        NOISE "-define webp:lossless=true -define webp:method=0 webp:-",
        "-size 3000x2000 xc:red -sampling-factor 1x1 -interlace Plane jpg:-",
        "-size 16000x100 xc:red -colorspace CMYK -interlace Plane jpg:-",
        "-size 16000x200 xc:red -interlace PNG -quality 10 PNG24:-",
        "-size 3000x2000 xc:red -define webp:method=0 webp:-",
        "-size 3000x2000 xc:red -define webp:lossless=true -define webp:method=0 webp:-",
        WIDE_GIF,
        "-size 16000x400 xc:red -type TrueColor BMP3:-",
    };
    for (size_t i = 0; i < COUNT(pictures); i++) {
        assert_estimate_holds(sample_convert("%s", pictures[i]), 0);
    }
}

static void profiles_and_graphics_fit_in_the_memory_asked_for(void **state) {
    (void)state;
    assert_estimate_holds(sample_with_profile(PROFILE_DISPLAY_P3, "rose:", "jpg:-"), 0);
    assert_estimate_holds(sample_with_profile(PROFILE_ROTATING_TABLE, "rose:", "png:-"), 0);
    assert_estimate_holds(
        sample_with_profile(PROFILE_ROTATING_PRESS, "rose: -colorspace CMYK", "jpg:-"), 0);
    /* Just flat enough to be a graphic, and too noisy to stay lossless. */
    assert_estimate_holds(
        sample_convert(TILED("800x380") "-alpha off -extent 800x800 -quality 10 PNG24:-"), 0);
}

/* With tables made for mid grey, each block is two zero bits: zeros make as much as is claimed. */
static void a_200_megapixel_jpeg_renders_in_150_mb(void **state) {
    (void)state;
    struct buffer file = sample_convert(
        "-size 64x64 xc:gray(128) -type TrueColor -sampling-factor 2x2 -strip jpg:-");
    uint8_t *frame = memmem(file.bytes, file.size, "\xff\xc0", 2);
    const uint8_t sides[] = {12288 >> 8, 0, 16384 >> 8, 0};
    memcpy(frame + 5, sides, sizeof sides);
    file.size -= 2; /* the end marker */
    assert_true(assert_estimate_holds(file, 2 * MIB) < 150000000);
}

static void a_png_of_more_than_150_mb_of_pixels_renders_in_less(void **state) {
    (void)state;
    enum { SIDE = 7200 };
    static const png_byte row[SIDE / 8];
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, SIDE, SIDE, 1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (size_t y = 0; y < SIDE; y++) png_write_row(png, row);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(stream), 0);

    struct buffer file = {0};
    buffer_add(&file, bytes, size);
    free(bytes);
    assert_true(assert_estimate_holds(file, 0) < 150000000);
}

static void reading_a_date_opens_no_time_zone(void **state) {
    (void)state;
    struct sample_tag date = {EXIF_TAG_DATE_TIME_ORIGINAL, .text = "2023:12:30 23:04:21"};
    struct buffer exif = sample_exif(&date, 1);
    assert_estimate_holds(sample_jpeg((struct jpeg_recipe){.exif = exif}), 0);
    buffer_release(&exif);
}

static void gigabytes_after_a_picture_cost_no_memory(void **state) {
    (void)state;
    struct buffer file;
    for (size_t kind = 0; sample_of_kind(kind, &file); kind++) {
        assert_true(assert_estimate_holds(file, 5 * GIB) <= LEAST_GRANT_BYTES);
    }
}

static void a_lack_of_memory_is_transient(void **state) {
    (void)state;
    const char *pictures[] = {"-size 16000x200 xc:red -interlace Plane jpg:-",
                              "-size 16000x200 xc:red -interlace PNG -quality 10 PNG24:-",
                              "-size 16000x200 xc:red -define webp:method=0 webp:-", WIDE_GIF};
    for (size_t i = 0; i < COUNT(pictures); i++) {
        struct buffer file = sample_convert("%s", pictures[i]);
        int fd = sample_open(&file);
        buffer_release(&file);
        struct render_result result = render_confined(fd, GIB, 4 * MIB);
        assert_int_equal(result.failure.class, FAILURE_TRANSIENT);
        assert_int_equal(result.failure.reason, REASON_OUT_OF_MEMORY);
        close(fd);
    }
}
#endif

int main(void) {
    /* The confined tests come first: a render in this process would warm up what they check. */
    const struct CMUnitTest tests[] = {
#ifndef WITH_SANITIZERS
        cmocka_unit_test(the_memory_asked_for_is_enough),
        cmocka_unit_test(profiles_and_graphics_fit_in_the_memory_asked_for),
        cmocka_unit_test(a_200_megapixel_jpeg_renders_in_150_mb),
        cmocka_unit_test(a_png_of_more_than_150_mb_of_pixels_renders_in_less),
        cmocka_unit_test(reading_a_date_opens_no_time_zone),
        cmocka_unit_test(gigabytes_after_a_picture_cost_no_memory),
        cmocka_unit_test(a_lack_of_memory_is_transient),
#endif
        cmocka_unit_test(sides_and_pixels_are_limited_exactly),
        cmocka_unit_test(a_small_file_that_claims_a_huge_size_is_too_large),
        cmocka_unit_test(jpeg_scans_are_limited),
    };
    render_prepare();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
