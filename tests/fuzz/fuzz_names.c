/* The rules by which two names suggest a pair. An input is two names with a slash between them. */
/* Runs on: sanitizers. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "model/names/junk.h"
#include "model/names/stems.h"

static void check_name(struct arena *a, const char *name) {
    enum file_class file_class = name_file_class(a, name);
    REQUIRE((name_stem(a, name) == NULL) == (file_class == FILE_OTHER));
    REQUIRE(name_match(a, name, name) == MATCH_SAME);
    REQUIRE(!path_is_in_trash(name) || path_is_junk(name));
    if (file_class >= FILE_SIDECAR || strlen(name) > 200 || strstr(name, "tacitpart")) return;

    /* Whatever a file is called, the sidecar that carries its whole name finds it. */
    const char *sidecar = arena_printf(a, "%s.XMP", name);
    REQUIRE(name_is_sidecar_of(a, sidecar, name) && name_match(a, name, sidecar) == MATCH_SAME);
    REQUIRE(text_equal(name_stem(a, sidecar), name_stem(a, name)));
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    char *companion = arena_copy(&arena, bytes, size);
    const char *subject = strsep(&companion, "/");
    check_name(&arena, subject);
    if (companion) {
        check_name(&arena, companion);
        const char *stem = name_stem(&arena, subject);
        if (stem && name_stem(&arena, companion) && text_after(stem, "pxl_") &&
            name_match(&arena, subject, companion) == MATCH_PAIR_ONLY) {
            REQUIRE(text_after(name_stem(&arena, companion), "pxl_"));
        }
    }
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("IMG_1.HEIC/IMG_1_HEVC.MOV");
    SEED("7C1E52A0-3B44-4D19-8F60-91AB20C4D5E6.heic/7C1E52A0-3B44-4D19-8F60-91AB20C4D5E6_3.mov");
    SEED("PXL_1.MP.jpg/PXL_1.MP");
    SEED("PXL_1.MP~2.jpg/PXL_1.MP~2");
    SEED("PXL_1.RAW-01.COVER.jpg/PXL_1.RAW-02.ORIGINAL.dng");
    SEED("IMG_0412.JPG/IMG_O0412.AAE");
    SEED("Mo\xcc\x88we.avi/M\xc3\xb6we.avi.xmp");
    SEED(".pending-1-a.jpg/@Recycle");
}

const struct target target = {add_seeds, check, .rounds = 5000};
