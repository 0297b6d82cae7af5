/* Which files without thumbnails are faults, and for which a retry is offered. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/no_thumbnail.h"

static void test_what_a_failed_render_means(UNUSED void **state) {
    static const struct {
        const char *filename, *type, *declared;
        enum reason reason;
        bool is_pictureless, retry_may_help;
    } cases[] = {
        {"memo.wav", "audio/wav", NULL, REASON_UNSUPPORTED_FORMAT, true, false},
        {"memo.mp4", "audio/mp4", "video/mp4", REASON_UNSUPPORTED_FORMAT, true, false},
        {"old.zip", "application/zip", NULL, REASON_UNSUPPORTED_FORMAT, true, false},
        {"a.xmp", "text/plain", NULL, REASON_UNSUPPORTED_FORMAT, true, false},
        {"saved.JPG", "text/html", NULL, REASON_UNSUPPORTED_FORMAT, false, false},
        {"unknown.bin", "", NULL, REASON_UNSUPPORTED_FORMAT, false, false},
        {"clip", "video/mpeg", NULL, REASON_UNSUPPORTED_FORMAT, false, false},
        {"scan", "image/png", "text/plain", REASON_UNSUPPORTED_FORMAT, false, true},
        {"half.jpg", "image/jpeg", NULL, REASON_TRUNCATED, false, false},
        {"wide.jpg", "image/jpeg", NULL, REASON_TOO_LARGE, false, true},
        {"memo.wav", "audio/wav", NULL, REASON_TIMEOUT, false, true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct version v = {.status = STATUS_FAILED,
                            .reason = cases[i].reason,
                            .filename = cases[i].filename,
                            .declared_type = cases[i].declared};
        TEXT_COPY(v.picture.content_type, cases[i].type);
        if (version_is_pictureless(db_arena(rig.db), &v, v.reason) != cases[i].is_pictureless ||
            version_retry_may_help(&v) != cases[i].retry_may_help) {
            fail_msg("case %zu, %s", i, v.filename);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_what_a_failed_render_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
