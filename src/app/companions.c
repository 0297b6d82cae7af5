#include "app/companions.h"

#include <stdlib.h>

#include "app/queue.h"
#include "app/trash.h"
#include "store/companions.h"
#include "store/history.h"
#include "store/paths.h"
#include "store/photos.h"

#define FAMILY_MAX 32
#define LIVE_MAX_MS (10 * SECOND_MS) /* a Live Photo plays for three */
#define LIVE_MAX_BYTES (32 * MIB)
#define SAME_SHOT_MS (10 * MINUTE_MS)

struct member {
    const struct path_entry *entry;
    enum kin kin;
    bool is_new;            /* the one that has just come */
    struct version version; /* zeroed if the photo is deleted for good */
};

struct family {
    struct member *members;
    size_t count;
};

/* Spelled out again in the trigger hush_companions. */
static bool is_about_thumbnails(enum reason reason) {
    return reason == REASON_UNSUPPORTED_FORMAT || reason == REASON_CORRUPT ||
           reason == REASON_TRUNCATED || reason == REASON_TOO_LARGE;
}

enum lack companions_weigh(struct arena *a, const struct version *v, enum reason reason) {
    if (v->status != STATUS_SCANNED || !is_about_thumbnails(reason)) return LACK_MATTERS;
    if (v->photo.role == ROLE_COMPANION) return LACK_IS_NOTHING;
    enum kin kin = name_kin(a, v->filename);
    bool came_by_path = text_index(v->door, way_names, WAY_COUNT) >= 0;
    return came_by_path && (kin == KIN_RAW || kin == KIN_SIDECAR) ? LACK_IS_EXPECTED : LACK_MATTERS;
}

static bool read_family(struct db *db, const struct path *path, struct family *family,
                        struct err *e) {
    struct path_list list = {.most = FAMILY_MAX};
    if (!paths_list_family(db, path, &list, e)) return false;
    *family = (struct family){ARENA_ARRAY(db_arena(db), struct member, list.count), 0};
    for (const struct path_entry *entry = list.items; entry < list.items + list.count; entry++) {
        struct photo_view view = {0};
        if (entry->photo_id && !photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
        if (status_is_final(view.current.status)) continue;
        family->members[family->count++] =
            (struct member){entry, name_kin(db_arena(db), entry->path.name),
                            text_equal(entry->path.name, path->name), view.current};
    }
    return true;
}

static bool is_deleted(const struct member *m) {
    return !m->version.key || m->version.photo.deleted_ms;
}

bool companions_has_picture(struct db *db, const struct path *path, bool *has, struct err *e) {
    struct family family;
    if (!read_family(db, path, &family, e)) return false;
    *has = false;
    for (const struct member *m = family.members; m < family.members + family.count; m++)
        *has |= m->kin == KIN_PICTURE && !is_deleted(m);
    return true;
}

/* The higher, the better; 0 if it cannot lead `m`. Only a sidecar follows a RAW or a video. */
static int fitness_to_lead(struct arena *a, const struct member *leader, const struct member *m) {
    if (leader->kin >= m->kin || leader->version.key == m->version.key) return 0;
    if (leader->kin != KIN_PICTURE) {
        return m->kin == KIN_SIDECAR ? 1 + (leader->kin == KIN_RAW) : 0;
    }
    bool is_named = name_is_sidecar_of(a, m->entry->path.name, leader->entry->path.name);
    return 3 + (leader->version.key != 0) + !is_deleted(leader) + 3 * is_named;
}

static const struct member *find_leader(struct arena *a, const struct family *family,
                                        const struct member *m) {
    const struct member *best = NULL;
    int best_fitness = 0;
    for (const struct member *other = family->members; other < family->members + family->count;
         other++) {
        int fitness = fitness_to_lead(a, other, m);
        if (fitness > best_fitness) best = other;
        best_fitness = LARGER(fitness, best_fitness);
    }
    return best;
}

static bool has_photo(const struct family *family, int64_t photo_key) {
    for (size_t i = 0; i < family->count; i++) {
        if (family->members[i].version.photo.key == photo_key) return true;
    }
    return false;
}

/* Its length is known only once it has been rendered, which takes ffmpeg. */
static bool is_a_film(const struct version *video) {
    return video->size_bytes > LIVE_MAX_BYTES || video->picture.duration_ms > LIVE_MAX_MS;
}

static bool are_far_apart(int64_t one_ms, int64_t other_ms) {
    return one_ms != TIME_UNKNOWN && other_ms != TIME_UNKNOWN &&
           llabs(one_ms - other_ms) > SAME_SHOT_MS;
}

/* What came with a deleted picture follows it to the trash. A photo that the owner had from
 * elsewhere never does, nor a later shot to which the camera has given the same number. */
static bool came_with(const struct member *m, const struct member *leader) {
    return m->entry->is_origin && !m->version.photo.parent_key &&
           (m->kin == KIN_SIDECAR ||
            !are_far_apart(m->entry->modified_ms, leader->entry->modified_ms));
}

/* It stays with a picture that has lost its path, unless their times show that it only came too
 * early for its own. */
static bool may_change_picture(struct db *db, const struct family *family, const struct member *m,
                               const struct member *leader, bool *may, struct err *e) {
    const struct version *v = &m->version;
    struct photo_view parent;
    *may = has_photo(family, v->photo.parent_key);
    if (*may || are_far_apart(m->entry->modified_ms, leader->entry->modified_ms)) return true;
    if (!photos_find_key(db, v->photo.parent_key, &parent, e)) return false;
    *may = are_far_apart(v->file_time_ms, parent.current.file_time_ms);
    return true;
}

static bool tuck(struct db *db, struct version *v, const struct photo *picture, struct err *e) {
    return photos_tuck(db, &v->photo, picture->key, ROLE_COMPANION, e) &&
           (!picture->deleted_ms || trash_put(db, v, e)) &&
           history_add(db, v->key, COMPANION_JOINED,
                       arena_printf(db_arena(db), "photo %s", picture->id), e) &&
           (!is_about_thumbnails(v->reason) ||
            (queue_withdraw(db, v, e) && companions_forget_failure(db, v->photo.id, e)));
}

/* A camera that counts from 1 again sends another video under the same name, which must wait for
 * its own picture. */
static bool follow(struct db *db, const struct family *family, struct member *m,
                   const struct member *leader, struct err *e) {
    struct version *v = &m->version;
    const struct photo *picture = &leader->version.photo;
    int64_t parent_key = v->photo.parent_key;
    bool may_move = !parent_key;
    if (parent_key && !may_change_picture(db, family, m, leader, &may_move, e)) return false;
    if (!may_move || (parent_key && parent_key == picture->key)) return true;
    if (m->kin == KIN_VIDEO && is_a_film(v)) return true;
    if (is_deleted(leader) ? !came_with(m, leader) : is_deleted(m)) return true;
    if (!picture->key) {
        return v->photo.deleted_ms ||
               (history_add(db, v->key, COMPANION_JOINED, "a deleted photo", e) &&
                trash_put(db, v, e));
    }

    bool is_taken = false;
    if (m->kin != KIN_SIDECAR && !companions_has_name(db, picture->key, v->filename, &is_taken, e))
        return false;
    return is_taken || picture->parent_key || tuck(db, v, picture, e);
}

bool companions_gather(struct db *db, const struct path *path, struct err *e) {
    struct family family;
    if (!read_family(db, path, &family, e)) return false;
    for (struct member *m = family.members; m < family.members + family.count; m++) {
        const struct member *leader = m->version.key ? find_leader(db_arena(db), &family, m) : NULL;
        if (leader && (m->is_new || leader->is_new) && !follow(db, &family, m, leader, e))
            return false;
    }
    return true;
}

bool companions_part_film(struct db *db, const struct version *v, struct err *e) {
    struct photo_view view;
    bool has_joined = false;
    if (v->picture.kind != KIND_VIDEO || !is_a_film(v)) return true;
    return companions_has_joined(db, v->key, &has_joined, e) &&
           (!has_joined || (photos_find_key(db, v->photo.key, &view, e) &&
                            photos_tuck(db, &view.current.photo, 0, ROLE_NONE, e) &&
                            history_add(db, v->key, "parted", "too long for a Live Photo", e) &&
                            trash_restore(db, &view.current, e)));
}
