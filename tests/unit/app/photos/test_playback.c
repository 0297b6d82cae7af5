/* Who plays an original, who plays a copy, and how a copy is asked for. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/playback.h"
#include "app/pipeline/queue.h"
#include "store/photos/derived_files.h"

#define JOBS "SELECT count(*) FROM inbox WHERE consumer = 'transcode' AND state = 'ready'"

static struct playback_source source;

static struct version add_video(enum playback playback) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.mp4");
    TEXT_COPY(v.picture.content_type, "video/mp4");
    v.picture.kind = KIND_VIDEO;
    v.description.clip.playback = playback;
    return v;
}

static enum playback_status status_for(struct viewer viewer, const struct version *v) {
    SUCCEEDS(playback_find(rig.db, &rig.settings, &viewer, v, &source, &rig.e));
    return source.status;
}

static void test_only_who_could_download_the_original_plays_it(UNUSED void **state) {
    struct version v = add_video(PLAYBACK_ORIGINAL);
    struct share looking = {.owner_key = v.photo.owner_key, .allows_location = true};
    struct share hiding_places = {.owner_key = v.photo.owner_key, .allows_download = true};
    assert_int_equal(status_for((struct viewer){.link = &looking}, &v), PLAYBACK_ON_DEMAND);
    assert_int_equal(status_for((struct viewer){.link = &hiding_places}, &v), PLAYBACK_ON_DEMAND);

    struct blob copy = {"thumbs/aa/aa/a.mp4", 1, v.sha256};
    SUCCEEDS(derived_files_replace(rig.db, &v, playback_recipe(), copy, &rig.e));
    assert_int_equal(status_for((struct viewer){.link = &looking}, &v), PLAYBACK_READY);
    assert_string_equal(source.copy.key, copy.key);
    assert_int_equal(status_for((struct viewer){.user_key = v.photo.owner_key}, &v),
                     PLAYBACK_READY);
    assert_null(source.copy.key);

    v.status = STATUS_BLOCKED;
    assert_int_equal(status_for((struct viewer){.link = &looking}, &v), PLAYBACK_NO_CLIP);
}

static void test_a_request_hurries_the_one_job(UNUSED void **state) {
    struct version v = add_video(PLAYBACK_COPY);
    SUCCEEDS(queue_stage(rig.db, &v, CONSUMER_TRANSCODE, PRIORITY_BACKGROUND, &rig.e));
    for (int i = 0; i < 2; i++) SUCCEEDS(playback_request(rig.db, &v, &rig.e));
    assert_int_equal(rig_number(JOBS), 1);
    assert_int_equal(rig_number(JOBS " AND is_background"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_only_who_could_download_the_original_plays_it),
        RIG_TEST(test_a_request_hurries_the_one_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
