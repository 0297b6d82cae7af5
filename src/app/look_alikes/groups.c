#include "app/look_alikes/groups.h"

#include <stdlib.h>

#include "model/look_alikes/buckets.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"

/* These bound the work for one photo, however many others look nearly the same. */
#define CANDIDATES_MAX 128
#define CANDIDATES_PER_BUCKET 96
#define JOINS_TRIED_MAX 8

struct match {
    const struct look_alike *photo;
    double distance;
};

static struct look_alike_list new_list(struct db *db, size_t most) {
    return (struct look_alike_list){ARENA_ARRAY(db_arena(db), struct look_alike, most), 0, most};
}

static bool list_candidates(struct db *db, int64_t owner_key, const struct likeness *likeness,
                            struct look_alike_list *list, struct err *e) {
    uint32_t buckets[BUCKETS_NEARBY];
    buckets_near(likeness, buckets);
    *list = new_list(db, CANDIDATES_MAX);
    for (size_t i = 0; i < BUCKETS_NEARBY && list->count < CANDIDATES_MAX; i++) {
        list->most = SMALLER(list->count + CANDIDATES_PER_BUCKET, (size_t)CANDIDATES_MAX);
        if (!likenesses_list_bucket(db, owner_key, buckets[i], list, e)) return false;
    }
    return true;
}

static int closest_first(const void *one, const void *other) {
    const struct match *a = one;
    const struct match *b = other;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

static bool is_group_matched(const struct match *matches, size_t count, int64_t group_key) {
    for (size_t i = 0; group_key && i < count; i++) {
        if (matches[i].photo->group_key == group_key) return true;
    }
    return false;
}

/* Finds the candidates that are copies of the photo, and takes one of each group. */
static size_t find_matches(const struct look_alike *photo, const struct look_alike_list *candidates,
                           struct match matches[CANDIDATES_MAX]) {
    size_t count = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const struct look_alike *other = &candidates->items[i];
        double distance = 0;
        if (other->photo_key == photo->photo_key ||
            is_group_matched(matches, count, other->group_key))
            continue;
        if (copies_compare(photo, other, &distance) == RESEMBLANCE_COPIES)
            matches[count++] = (struct match){other, distance};
    }
    qsort(matches, count, sizeof *matches, closest_first);
    return count;
}

/* Adds `other` and the rest of its group to the members, if they all fit and resemble them. */
static bool join_if_alike(struct db *db, int64_t owner_key, struct look_alike_list *members,
                          const struct look_alike *other, struct err *e) {
    size_t own_count = members->count;
    int64_t group_key = other->group_key;
    int64_t other_count = 1;
    if (group_key && !likenesses_count_group(db, group_key, &other_count, e)) return false;
    if (own_count + (size_t)other_count > members->most) return true;

    if (!group_key) members->items[members->count++] = *other;
    if (group_key && !likenesses_list_group(db, group_key, members, e)) return false;
    if (!copies_may_join(members->items, own_count, members->items + own_count,
                         members->count - own_count)) {
        members->count = own_count;
        return true;
    }

    if (!group_key) group_key = members->items[0].group_key;
    if (!group_key && !likenesses_insert_group(db, owner_key, &group_key, e)) return false;
    for (struct look_alike *m = members->items; m < members->items + members->count; m++) {
        if (m->group_key == group_key) continue;
        m->group_key = group_key;
        if (!likenesses_set_group(db, m->photo_key, group_key, e)) return false;
    }
    return true;
}

static bool find_copies(struct db *db, int64_t owner_key, const struct look_alike *photo,
                        struct err *e) {
    struct look_alike_list candidates;
    struct match matches[CANDIDATES_MAX];
    if (!list_candidates(db, owner_key, &photo->likeness, &candidates, e)) return false;
    size_t count = find_matches(photo, &candidates, matches);
    if (count == 0) return true;

    struct look_alike_list members = new_list(db, LOOK_ALIKES_MAX);
    members.items[members.count++] = *photo;
    for (size_t i = 0; i < SMALLER(count, (size_t)JOINS_TRIED_MAX); i++) {
        if (!join_if_alike(db, owner_key, &members, matches[i].photo, e)) return false;
    }
    return true;
}

bool look_alikes_find(struct db *db, const struct photo *photo, struct err *e) {
    struct look_alike found;
    struct arena earlier = *db_arena(db);
    if (!likenesses_find(db, photo->key, &found, e)) return allow_missing(false, e);
    bool ok = found.group_key || find_copies(db, photo->owner_key, &found, e);
    arena_rewind(db_arena(db), earlier); /* one step may do this for hundreds of photos */
    return ok;
}

bool look_alikes_record(struct db *db, const struct version *v, const struct likeness *likeness,
                        struct err *e) {
    if (!version_can_have_copies(v) || likeness_is_plain(likeness))
        return likenesses_delete(db, v, e);
    uint32_t buckets[BUCKETS_NEARBY];
    buckets_near(likeness, buckets);
    return likenesses_save(db, v, likeness, buckets[0], e) && look_alikes_find(db, &v->photo, e);
}

static int best_first(const void *one, const void *other) {
    const struct listed_look_alike *a = one;
    const struct listed_look_alike *b = other;
    return copies_best_first(&a->view.current, &b->view.current);
}

bool look_alikes_list(struct db *db, int64_t group_key, struct listed_look_alike **photos,
                      size_t *count, struct err *e) {
    struct group_member members[LOOK_ALIKES_MAX];
    size_t member_count = 0;
    if (!likenesses_list_shown(db, group_key, members, &member_count, e)) return false;

    struct listed_look_alike *all =
        ARENA_ARRAY(db_arena(db), struct listed_look_alike, member_count);
    for (size_t i = 0; i < member_count; i++) {
        all[i].is_kept = members[i].is_kept;
        if (!photos_find_key(db, members[i].photo_key, &all[i].view, e)) return false;
    }
    qsort(all, member_count, sizeof *all, best_first);

    bool has_kept = false;
    *photos = all;
    *count = 0;
    for (size_t i = 0; i < member_count; i++) {
        if (all[i].is_kept && has_kept) continue;
        has_kept = has_kept || all[i].is_kept;
        all[(*count)++] = all[i];
    }
    return true;
}

bool look_alikes_keep(struct db *db, int64_t owner_key, const char *photo_id, bool is_kept,
                      struct err *e) {
    struct photo_view view;
    const struct photo *photo = &view.current.photo;
    return photos_find(db, photo_id, owner_key, &view, e) &&
           likenesses_set_kept(db, photo->key, is_kept, e) &&
           changes_note_photo_privately(db, photo->key, e);
}
