#include "app/accounts/account_removal.h"

#include "app/accounts/accounts.h"
#include "app/look_alikes/groups.h"
#include "app/pipeline/transition.h"
#include "base/id.h"
#include "base/text.h"
#include "store/accounts/account_removal.h"
#include "store/accounts/audit.h"
#include "store/accounts/notifications.h"
#include "store/accounts/sessions.h"
#include "store/accounts/users.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/queue/changes.h"

#define ROWS_PER_STEP 200

static bool find_recipient(struct db *db, const struct user *user, const char *name,
                           struct user *recipient, struct err *e) {
    if (!users_find_named(db, name, recipient, e)) {
        if (e->code != ERR_NOT_FOUND) return false;
        return fail(e, ERR_INVALID, "There is no account of that name to give the photos to.");
    }
    if (recipient->key == user->key) {
        return fail(e, ERR_INVALID, "Give the photos to an account other than %s.", user->name);
    }
    if (recipient->is_disabled) {
        return fail(e, ERR_CONFLICT, "%s is disabled. Enable that account, or choose another.",
                    recipient->name);
    }
    return true;
}

/* Files that the recipient already has are counted too. Otherwise the refusal would reveal how much
 * the two libraries have in common. */
static bool check_quota(const struct user *user, const struct user *recipient, struct err *e) {
    if (recipient->quota_bytes == NO_QUOTA || user->used_bytes == 0) return true;
    int64_t free_bytes = LARGER(recipient->quota_bytes - recipient->used_bytes, 0);
    return user->used_bytes <= free_bytes ||
           fail(e, ERR_CONFLICT,
                "%s has %s of photos, but only %s of %s's quota is free. Raise it.", user->name,
                text_of_size(user->used_bytes).text, text_of_size(free_bytes).text,
                recipient->name);
}

static bool check_may_delete(struct db *db, const struct user *user,
                             const struct account_removal *removal, struct err *e) {
    bool has_files = false;
    int64_t held = 0;
    if (!users_has_files(db, user->key, &has_files, e)) return false;
    if (has_files && !removal->deletes_photos) {
        return fail(e, ERR_CONFLICT,
                    "%s still has %s of photos. Disable the account to keep them, give them to "
                    "another with --give-to NAME (?giveTo=NAME), or delete them for good with "
                    "--delete-photos (?deletePhotos=true).",
                    user->name, text_of_size(user->used_bytes).text);
    }
    if (!photos_count_held(db, user->key, &held, e)) return false;
    return held == 0 || fail(e, ERR_HELD,
                             "%s has photos under a legal hold (%lld). Clear it, give the photos "
                             "to another account, or disable this one.",
                             user->name, (long long)held);
}

/* The audit entry is written first, so that an interrupted removal has one too. */
static bool start(struct db *db, const struct user *user, const struct user *recipient,
                  struct err *e) {
    if (!account_check_not_last_admin(db, user, e)) return false;
    const char *note = user->used_bytes > 0 ? "with their photos" : NULL;
    if (recipient->key) {
        if (!check_quota(user, recipient, e)) return false;
        note = arena_printf(db_arena(db), "photos and albums given to %s", recipient->name);
    }
    struct user disabled = *user;
    disabled.is_disabled = true;
    return users_save(db, &disabled, e) && sessions_delete_all_of(db, user->key, NULL, e) &&
           audit_add(db, "user.remove", user->name, note, e);
}

/* Open uploads are cancelled before their photo changes owner. Their sender is gone, and a signed
 * URL that is still valid must not write into the recipient's library. */
static bool cancel_open_uploads(struct db *db, int64_t photo_key, struct err *e) {
    struct version_list versions = {0};
    if (!versions_list_of_photo(db, photo_key, &versions, e)) return false;
    for (struct version *v = versions.items; v < versions.items + versions.count; v++) {
        if (v->status != STATUS_UPLOADING) continue;
        if (!transition(db, v, MOVE_CANCEL, REASON_NONE, "its account was removed", e))
            return false;
    }
    return true;
}

static bool give_photo(struct db *db, int64_t key, const struct user *user,
                       const struct user *recipient, struct err *e) {
    bool is_deleted = false;
    int64_t duplicate_key = 0;
    if (!cancel_open_uploads(db, key, e) || !removal_delete_if_fileless(db, key, &is_deleted, e))
        return false;
    if (is_deleted) return true;
    if (!allow_missing(removal_find_duplicate(db, key, recipient->key, &duplicate_key, e), e))
        return false;
    if (duplicate_key) return removal_merge_photo(db, key, duplicate_key, recipient->key, e);

    struct photo_view view;
    const char *note = arena_printf(db_arena(db), "from %s to %s", user->name, recipient->name);
    return removal_give_photo(db, key, user->key, recipient->key, e) &&
           photos_find_key(db, key, &view, e) && look_alikes_find(db, &view.current.photo, e) &&
           history_add(db, view.current.key, "handed over", note, e);
}

/* A photo and those stacked under it change owner in one transaction. If they had two owners,
 * deleting the photo of one would delete files of the other. */
static bool give_photos(struct db *db, const struct user *user, const struct user *recipient,
                        int64_t *count, struct err *e) {
    for (*count = 0; *count < ROWS_PER_STEP;) {
        int64_t primary_key = 0;
        if (!removal_next_photo(db, user->key, &primary_key, e)) return false;
        if (!primary_key) break;
        if (!give_photo(db, primary_key, user, recipient, e)) return false;
        int64_t key = 0;
        do {
            ++*count;
            if (!photos_next_stacked(db, primary_key, key, &key, e)) return false;
            if (key && !give_photo(db, key, user, recipient, e)) return false;
        } while (key);
    }
    return true;
}

/* Albums go first, since a photo stays only in albums that the recipient can see. */
static bool give_some(struct db *db, const struct user *user, const struct user *recipient,
                      int64_t *count, struct err *e) {
    if (!removal_give_albums(db, user->key, recipient->key, ROWS_PER_STEP, count, e)) return false;
    return *count > 0 || give_photos(db, user, recipient, count, e);
}

static bool delete_some(struct db *db, const struct user *user, int64_t *count, struct err *e) {
    if (!removal_delete_photos(db, user->key, ROWS_PER_STEP, count, e)) return false;
    return *count > 0 || removal_delete_albums(db, user->key, ROWS_PER_STEP, count, e);
}

static bool notify_recipient(struct db *db, const struct user *user, const struct user *recipient,
                             struct err *e) {
    struct arena *arena = db_arena(db);
    const struct notification notification = {
        .event_id = id_new(arena),
        .audience = recipient->id,
        .kind = "library_received",
        .message = arena_printf(
            arena, "The account %s was removed. Its photos and albums are now yours.", user->name),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e) &&
           changes_note_library(db, recipient->key, e);
}

bool account_remove_step(struct db *db, const struct user *user, struct account_removal *removal,
                         struct err *e) {
    /* Every step checks again, since a hold may be set or the recipient disabled between steps. */
    struct user recipient = {0};
    if (removal->recipient_name) {
        if (!find_recipient(db, user, removal->recipient_name, &recipient, e)) return false;
    } else if (!check_may_delete(db, user, removal, e)) {
        return false;
    }
    if (removal->has_started && !user->is_disabled) {
        return fail(e, ERR_CONFLICT, "%s was enabled again, which stopped its removal.",
                    user->name);
    }
    if (!removal->has_started && !start(db, user, &recipient, e)) return false;
    removal->has_started = true;

    int64_t count = 0;
    if (!removal_delete_records(db, user->key, ROWS_PER_STEP, &count, e)) return false;
    if (count > 0) return true;
    if (recipient.key && !give_some(db, user, &recipient, &count, e)) return false;
    if (!recipient.key && !delete_some(db, user, &count, e)) return false;
    if (count > 0) return true;

    if (recipient.key && !notify_recipient(db, user, &recipient, e)) return false;
    removal->is_done = true;
    return changes_note_account_removal(db, user->key, e) && users_delete(db, user, e);
}
