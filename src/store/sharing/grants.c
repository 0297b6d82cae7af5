#include "store/sharing/grants.h"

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

#define IS_SHOWN " AND (_sready OR _sfailed)"

static const struct rule {
    /* One photo is checked by `test`, or by `look_up` if that takes the database. */
    bool (*test)(int64_t key, const struct version *v);
    bool (*look_up)(struct db *db, int64_t key, int64_t photo_key, bool *covers, struct err *e);
    bool covers_trash;

    /* A list has the photos that carry this tag with the grant's key, and meet the condition. */
    char tag;
    const char *condition;
} rules[GRANT_COUNT] = {
    [GRANT_OWNER] = {.test = is_owner, .covers_trash = true, .tag = 'm'},
    [GRANT_SENDER] = {.test = is_sender, .tag = 'g'},
    [GRANT_PHOTO] = {.test = is_photo, .tag = 'p'},
    [GRANT_ALBUM] = {.look_up = albums_shows, .tag = 'a', .condition = IS_SHOWN},
    [GRANT_MEMBER] = {.look_up = albums_show_to},
    [GRANT_SELECTION] = {.look_up = shares_selects, .tag = 'e', .condition = IS_SHOWN},
    [GRANT_PARTNER] = {.look_up = partners_show_to, .tag = 'o', .condition = IS_SHOWN},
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

const char *grant_search_query(struct arena *a, enum grant grant, int64_t key) {
    const struct rule *rule = &rules[grant];
    const char *query = arena_printf(a, "_%c%lld%s", rule->tag, (long long)key,
                                     rule->condition ? rule->condition : "");
    return grant == GRANT_PARTNER ? arena_printf(a, "(%s) NOT _h%lld", query, (long long)key)
                                  : query;
}
