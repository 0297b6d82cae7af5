#include "app/ingest/quota.h"

#include "store/accounts/users.h"
#include "store/ingest/paths.h"
#include "store/ingest/reservations.h"
#include "store/photos/versions.h"
#include "store/sharing/shares.h"

/* Cancelled, expired and duplicate uploads use none of a link's budget, but they leave rows in the
 * database. So a link takes only this many of them for each file of its budget. */
#define SPARED_PER_FILE 10
#define IN_FLIGHT_LEAST_BYTES (64 * MIB) /* however small the quota */

struct quota_left {
    int64_t bytes;
    struct err refusal; /* for a file that is larger */
};

bool quota_used_by_paths(struct db *db, int64_t owner_key, int64_t *bytes, struct err *e) {
    if (!paths_cost(db, owner_key, bytes, e)) return false;
    *bytes = LARGER(*bytes - QUOTA_FREE_PATH_BYTES, 0);
    return true;
}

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

    /* The owner may have lowered the budget below what has been used. */
    left->files = LARGER(left->files, 0);
    left->bytes = LARGER(left->bytes, 0);
    return true;
}

static bool measure_for_guest(struct db *db, const struct version *v, const struct user *owner,
                              int64_t path_bytes, struct quota_left *left, struct err *e) {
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
    struct link_budget budget = budget_without(&link, &unsent);
    bool is_counted_as_file = !is_new && v->received_bytes > 0;
    bool has_too_many_rows =
        is_new && (link.spared_files + unsent.link_files) / SPARED_PER_FILE >= link.max_files;
    bool takes_file = is_counted_as_file || (budget.files > 0 && !has_too_many_rows);

    left->bytes = takes_file ? budget.bytes : -1;
    err_set(&left->refusal, ERR_QUOTA,
            "This link has no room for %s. Tell the person who shared it.",
            takes_file ? "a file of that size" : "more files");

    int64_t owner_left_bytes = owner->quota_bytes - (owner->used_bytes - unsent.bytes + path_bytes);
    if (takes_file && owner->quota_bytes != NO_QUOTA && owner_left_bytes < left->bytes) {
        left->bytes = owner_left_bytes;
        err_set(&left->refusal, ERR_OWNER_QUOTA,
                "The library of %s has no room for this file. They have been told, so try again "
                "later.",
                owner->name);
    }
    return true;
}

static bool measure(struct db *db, const struct version *v, struct quota_left *left,
                    struct err *e) {
    struct user owner;
    int64_t path_bytes = 0;
    if (!users_find(db, v->photo.owner_key, &owner, e) ||
        !quota_used_by_paths(db, owner.key, &path_bytes, e))
        return false;
    if (version_is_from_guest(v)) return measure_for_guest(db, v, &owner, path_bytes, left, e);

    bool has_quota = owner.quota_bytes != NO_QUOTA;
    int64_t used_bytes = 0;
    if (has_quota && !quota_used_bytes(db, &owner, &used_bytes, e)) return false;
    left->bytes = has_quota ? owner.quota_bytes - used_bytes - path_bytes : INT64_MAX;
    const char *by_paths =
        path_bytes == 0
            ? ""
            : arena_printf(db_arena(db),
                           ", and %s more by the names of your WebDAV files and unfinished uploads",
                           text_of_size(path_bytes).text);
    err_set(&left->refusal, ERR_QUOTA,
            "This file would take you past your quota of %s, of which %s is used%s. Delete "
            "photos for good, or ask an admin for more.",
            text_of_size(owner.quota_bytes).text, text_of_size(used_bytes).text, by_paths);
    return true;
}

static bool check_bytes(struct db *db, const struct version *v, int64_t bytes, struct err *e) {
    struct quota_left left;
    if (!measure(db, v, &left, e)) return false;
    if (bytes > left.bytes) *e = left.refusal;
    return bytes <= left.bytes;
}

bool quota_check(struct db *db, const struct version *v, struct err *e) {
    return check_bytes(db, v, v->size_bytes, e);
}

bool quota_limit_body(struct db *db, const struct version *v, int64_t announced_bytes,
                      int64_t *max_bytes, struct err *refusal, struct err *e) {
    if (announced_bytes > *max_bytes) return true; /* too large for any quota; *refusal says so */

    int64_t most_bytes = announced_bytes ? announced_bytes : *max_bytes;
    struct quota_left left;
    if (!measure(db, v, &left, e)) return false;
    if (most_bytes <= left.bytes) return true;

    int64_t duplicate_bytes = 0;
    if (!version_is_from_guest(v) &&
        !versions_largest_size(db, v->photo.owner_key, most_bytes, &duplicate_bytes, e)) {
        return false;
    }
    *max_bytes = LARGER(left.bytes, duplicate_bytes);
    *refusal = left.refusal;
    return true;
}

bool quota_check_in_flight(const struct user *owner, const struct share *link, int64_t link_bytes,
                           int64_t group_bytes, struct err *e) {
    /* Duplicates take no quota, so an account may always send as much as it has stored. */
    int64_t stored_bytes = link ? 0 : owner->used_bytes;
    int64_t group_max_bytes =
        LARGER(LARGER(owner->quota_bytes, stored_bytes), IN_FLIGHT_LEAST_BYTES);
    bool is_past_quota = owner->quota_bytes != NO_QUOTA && group_bytes > group_max_bytes;
    if (link && (is_past_quota || link_bytes > link->max_bytes))
        return fail(e, ERR_QUOTA, "This link has no room for all the files that are being sent.");
    return !is_past_quota ||
           fail(e, ERR_QUOTA,
                "The files that you are sending at this moment are together larger than your "
                "quota. Send fewer at a time.");
}

bool quota_check_remainder(struct db *db, const struct version *v, struct err *e) {
    /* The owner's own upload, charged in full when it was reserved. */
    if (v->number > 1 || !v->photo.guest.name) return true;
    if (!version_is_from_guest(v))
        return fail(e, ERR_GONE, "The link that this upload came through has been revoked.");
    return check_bytes(db, v, v->size_bytes - v->received_bytes, e);
}

bool quota_check_path_growth(struct db *db, struct blobs *blobs, int64_t owner_key,
                             int64_t used_before, struct err *e) {
    struct user owner;
    int64_t used = 0;
    if (!quota_used_by_paths(db, owner_key, &used, e)) return false;
    if (used <= used_before) return true;

    int64_t file_bytes = 0;
    if (!users_find(db, owner_key, &owner, e) || !quota_used_bytes(db, &owner, &file_bytes, e))
        return false;
    if (owner.quota_bytes != NO_QUOTA && file_bytes + used > owner.quota_bytes) {
        return fail(e, ERR_QUOTA,
                    "This would take you past your quota of %s: your files would use %s, and the "
                    "names of your WebDAV files and folders, with unfinished uploads, %s. Delete "
                    "some, or ask an admin for more.",
                    text_of_size(owner.quota_bytes).text, text_of_size(file_bytes).text,
                    text_of_size(used).text);
    }
    return blobs_check_space(blobs, used - used_before, e);
}
