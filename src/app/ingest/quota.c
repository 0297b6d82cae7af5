#include "app/ingest/quota.h"

#include "app/ingest/path_quota.h"
#include "store/accounts/users.h"
#include "store/ingest/reservations.h"
#include "store/sharing/shares.h"

/* Uploads that cost a link no budget still leave rows. It takes this many for each of its files. */
#define SPARED_PER_FILE 10

bool quota_used_bytes(struct db *db, const struct user *owner, int64_t *bytes, struct err *e) {
    struct unsent unsent;
    if (!reservations_measure_unsent(db, owner->key, 0, 0, &unsent, e)) return false;
    *bytes = owner->used_bytes - unsent.bytes;
    return true;
}

static struct link_budget budget_without(const struct share *link, const struct unsent *unsent) {
    return (struct link_budget){link->max_files - (link->used_files - unsent->link_files),
                                link->max_bytes - (link->used_bytes - unsent->link_bytes)};
}

bool link_budget_left(struct db *db, const struct share *link, int64_t guest_key,
                      struct link_budget *left, struct err *e) {
    struct unsent unsent;
    if (!reservations_measure_unsent(db, link->owner_key, link->key, guest_key, &unsent, e))
        return false;
    *left = budget_without(link, &unsent);
    return true;
}

static bool measure_for_guest(struct db *db, const struct version *v, const struct user *owner,
                              int64_t path_bytes, struct quota_left *quota_left, struct err *e) {
    /* A new upload comes on top of the guest's own reservations. One that is reserved already
     * competes only with bytes that have come. */
    bool is_new = v->key == 0;
    struct share link;
    struct unsent unsent;
    if (!shares_find_of_guest(db, v->photo.guest.key, &link, e) ||
        !reservations_measure_unsent(db, owner->key, link.key, is_new ? v->photo.guest.key : 0,
                                     &unsent, e)) {
        return false;
    }
    struct link_budget left = budget_without(&link, &unsent);
    bool has_its_place = !is_new && v->received_bytes > 0;
    bool has_too_many_rows =
        is_new && (link.spared_files + unsent.link_files) / SPARED_PER_FILE >= link.max_files;
    bool takes_file = has_its_place || (left.files > 0 && !has_too_many_rows);

    quota_left->bytes = takes_file ? left.bytes : -1;
    int64_t used_bytes = owner->used_bytes - unsent.bytes + path_bytes;
    if (owner->quota_bytes != NO_QUOTA)
        quota_left->bytes = SMALLER(quota_left->bytes, owner->quota_bytes - used_bytes);
    err_set(&quota_left->refusal, ERR_QUOTA,
            "This link has no room for %s. Tell the person who shared it.",
            takes_file ? "a file of that size" : "more files");
    return true;
}

bool quota_measure(struct db *db, const struct version *v, struct quota_left *quota_left,
                   struct err *e) {
    struct user owner;
    int64_t path_bytes = 0;
    if (!users_find(db, v->photo.owner_key, &owner, e) ||
        !path_quota_used(db, owner.key, &path_bytes, e))
        return false;
    if (version_is_guests(v)) return measure_for_guest(db, v, &owner, path_bytes, quota_left, e);

    bool has_quota = owner.quota_bytes != NO_QUOTA;
    int64_t used_bytes = 0;
    if (has_quota && !quota_used_bytes(db, &owner, &used_bytes, e)) return false;
    quota_left->bytes = has_quota ? owner.quota_bytes - used_bytes - path_bytes : INT64_MAX;
    const char *by_paths =
        path_bytes == 0
            ? ""
            : arena_printf(db_arena(db), ", and %s more by the names of your WebDAV files",
                           text_of_size(path_bytes).text);
    err_set(&quota_left->refusal, ERR_QUOTA,
            "This file would take you past your quota of %s, of which %s is used%s. Delete "
            "photos for good, or ask an admin for more.",
            text_of_size(owner.quota_bytes).text, text_of_size(used_bytes).text, by_paths);
    return true;
}

static bool check_bytes(struct db *db, const struct version *v, int64_t bytes, struct err *e) {
    struct quota_left quota_left;
    if (!quota_measure(db, v, &quota_left, e)) return false;
    if (bytes > quota_left.bytes) *e = quota_left.refusal;
    return bytes <= quota_left.bytes;
}

bool quota_check(struct db *db, const struct version *v, struct err *e) {
    return check_bytes(db, v, v->size_bytes, e);
}

bool quota_check_remainder(struct db *db, const struct version *v, struct err *e) {
    if (v->number > 1 || !v->photo.guest.name) return true; /* the account's own, paid in full */
    if (!version_is_guests(v))
        return fail(e, ERR_GONE, "The link that this upload came through has been revoked.");
    return check_bytes(db, v, v->size_bytes - v->received_bytes, e);
}
