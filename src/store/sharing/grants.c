#include "store/sharing/grants.h"

#include "store/search/condition.h"
#include "store/sharing/albums.h"
#include "store/sharing/partners.h"
#include "store/sharing/shares.h"

static bool is_owner(int64_t key, const struct version *v) {
    return key == v->photo.owner_key;
}

static bool is_sender(int64_t key, const struct version *v) {
    return key == v->photo.guest.key && version_is_from_guest(v);
}

static bool is_photo(int64_t key, const struct version *v) {
    return key == v->photo.key;
}

static const struct rule {
    /* One photo is checked by `test`, or by `look_up` if that takes the database. */
    bool (*test)(int64_t key, const struct version *v);
    bool (*look_up)(struct db *db, int64_t key, int64_t photo_key, bool *covers, struct err *e);
    bool covers_trash;

    /* A list has the photos that have this mark with the grant's key. */
    const char *mark;
    bool needs_result; /* only those that are ready or have failed */
} rules[GRANT_COUNT] = {
    [GRANT_OWNER] = {.test = is_owner, .covers_trash = true, .mark = "_m"},
    [GRANT_SENDER] = {.test = is_sender, .mark = "_g"},
    [GRANT_PHOTO] = {.test = is_photo, .mark = "_p"},
    [GRANT_ALBUM] = {.look_up = albums_shows, .mark = "_a", .needs_result = true},
    [GRANT_MEMBER] = {.look_up = albums_show_to},
    [GRANT_SELECTION] = {.look_up = shares_selects, .mark = "_e", .needs_result = true},
    [GRANT_PARTNER] = {.look_up = partners_show_to, .mark = "_o", .needs_result = true},
};

bool grant_covers(struct db *db, enum grant grant, int64_t key, const struct version *v,
                  bool *covers, struct err *e) {
    const struct rule *rule = &rules[grant];
    *covers = false;
    if (!key || (v->photo.deleted_ms && !rule->covers_trash)) return true;
    if (rule->look_up) return rule->look_up(db, key, v->photo.key, covers, e);
    *covers = rule->test(key, v);
    return true;
}

struct condition *grant_condition(struct arena *a, enum grant grant, int64_t key) {
    const struct rule *rule = &rules[grant];
    struct condition *all = ALL_OF(a, has_mark(a, rule->mark, key));
    if (rule->needs_result)
        condition_add(a, all, ANY_OF(a, has_term(a, "_sready"), has_term(a, "_sfailed")));
    if (grant == GRANT_PARTNER) condition_add(a, all, NONE_OF(a, has_mark(a, "_h", key)));
    return all;
}
