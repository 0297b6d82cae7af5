#include "app/photos/pair_recheck.h"

#include "app/photos/companions.h"
#include "app/photos/trash.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"
#include "store/photos/stem_groups.h"
#include "store/queue/inbox.h"

#define BATCH_MAX 100
#define QUEUED_MAX 500

/* The release that made these pairs read no capture time from a file without thumbnails. */
static bool needs_a_read(const struct version *v, enum file_class file_class) {
    return v->photo.pairing == PAIRING_UNCHECKED && v->status == STATUS_FAILED &&
           version_may_be_read(v) && (file_class == FILE_RAW || file_class == FILE_VIDEO);
}

static bool read_again(struct db *db, struct version *v, struct err *e) {
    if (!queue_withdraw(db, v, consumers_that_gate_ready(), e)) return false;
    if (v->status == STATUS_FAILED && !transition(db, v, MOVE_RETRY_RENDER, REASON_NONE, NULL, e))
        return false;
    return queue_stage(db, v, CONSUMER_RENDER, PRIORITY_BACKGROUND, e);
}

/* That release did not read Apple's content identifier either. Both files are read again, since the
 * identifier may still show that they are a pair. */
static bool look_for_identifier(struct db *db, struct version *picture, struct version *video,
                                struct err *e) {
    if (picture->status != STATUS_READY || video->status != STATUS_READY) return true;
    return read_again(db, picture, e) && read_again(db, video, e);
}

/* For a file that went straight to the trash because it had the name of a deleted picture. Only a
 * sidecar may stay there. */
static bool recheck_trashed(struct db *db, struct version *v, enum file_class file_class,
                            struct err *e) {
    bool stays = file_class == FILE_SIDECAR && v->photo.deleted_ms;
    if (!stays && !trash_restore_unpaired(db, v, e)) return false;
    return photos_set_pairing(db, &v->photo, stays ? PAIRING_ORPHANED : PAIRING_OPEN, e);
}

static bool recheck(struct db *db, struct version *v, struct err *e) {
    struct arena *a = db_arena(db);
    struct stem_file file = stem_file_of(v);
    enum file_class file_class = stem_file_class(a, &file);
    if (!v->photo.parent_key) return recheck_trashed(db, v, file_class, e);
    if (needs_a_read(v, file_class))
        return photos_set_pairing(db, &v->photo, PAIRING_REREAD, e) && read_again(db, v, e);

    struct photo_view parent;
    bool is_in_use = false;
    if (!photos_find_key(db, v->photo.parent_key, &parent, e) ||
        !companions_is_in_use(db, v->photo.key, v->photo.parent_key, &is_in_use, e)) {
        return false;
    }
    if (is_in_use) return companion_unstack_for_use(db, v, e) && companions_pair_photo(db, v, e);

    struct stem_file subject = stem_file_of(&parent.current);
    if (file_class == FILE_SIDECAR ||
        pair_evidence(a, &subject, &file, MATCH_SAME) != EVIDENCE_NONE) {
        if (!photos_set_pairing(db, &v->photo, PAIRING_OPEN, e)) return false;
        return file_class == FILE_SIDECAR ? companions_pair_photo(db, v, e) : true;
    }
    if (!companion_unstack(db, v, "nothing but its name tied it to that photo", e) ||
        !companions_pair_photo(db, v, e)) {
        return false;
    }
    return file_class == FILE_VIDEO ? look_for_identifier(db, &parent.current, v, e) : true;
}

static bool pair_backlog(struct db *db, bool *has_more, struct err *e) {
    for (int count = 0; count < BATCH_MAX; count++) {
        int64_t key = 0;
        struct photo_view view;
        if (!companions_take_from_backlog(db, &key, e)) return false;
        if (!key) return true;
        if (!photos_find_key(db, key, &view, e)) return false;
        db_follow(db, view.current.correlation_id);
        if (!stem_group_renew_stems(db, key, e) || !companions_pair_photo(db, &view.current, e))
            return false;
    }
    *has_more = true;
    return true;
}

bool pairs_recheck(struct db *db, bool *has_more, bool *is_waiting, struct err *e) {
    bool is_left = false;
    struct lane_depth depth = {0};
    if (!companions_has_unchecked(db, &is_left, e)) return false;
    if (!is_left) return pair_backlog(db, has_more, e);
    *is_waiting = true;
    if (!inbox_measure(db, consumers[CONSUMER_RENDER].name, &depth, e)) return false;
    if (depth.ready >= QUEUED_MAX) return true;

    for (int count = 0; count < BATCH_MAX; count++) {
        int64_t key = 0;
        struct photo_view view;
        if (!companions_next_unchecked(db, &key, e)) return false;
        if (!key) return true;
        if (!photos_find_key(db, key, &view, e)) return false;
        db_follow(db, view.current.correlation_id);
        if (!recheck(db, &view.current, e)) return false;
    }
    *has_more = true;
    return true;
}
