#include "app/sharing/partners.h"

#include "app/accounts/accounts.h"
#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/accounts/notifications.h"
#include "store/sharing/partners.h"

static bool welcome(struct db *db, const struct user *owner, const struct user *partner,
                    struct err *e) {
    struct arena *a = db_arena(db);
    const struct notification notification = {
        .event_id = id_new(a),
        .audience = partner->id,
        .kind = "library_shared",
        .message = arena_printf(a, "%s shares their library with you.", owner->name),
        .topic = arena_printf(a, "library of %s for %s", owner->id, partner->id),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}

bool partner_add(struct db *db, const struct user *owner, const char *name, struct err *e) {
    struct user partner;
    bool is_new = false;
    int64_t count = 0;
    if (!account_find_for_member(db, name, &partner, e)) return false;
    if (partner.key == owner->key) return fail(e, ERR_CONFLICT, "That is your own account.");
    if (!partners_insert(db, owner->key, partner.key, &is_new, e)) return false;
    if (!is_new) return true;
    if (!partners_count_libraries(db, partner.key, &count, e)) return false;
    if (count > PARTNER_LIBRARIES_MAX) {
        return fail(e, ERR_CONFLICT, "%s sees %d libraries already, which is the most.",
                    partner.name, PARTNER_LIBRARIES_MAX);
    }
    return audit_add(db, "partner.add", partner.name, NULL, e) && welcome(db, owner, &partner, e);
}

bool partner_remove(struct db *db, const struct user *owner, const char *name, struct err *e) {
    struct user partner;
    return account_find_for_member(db, name, &partner, e) &&
           partners_delete(db, owner->key, partner.key, e) &&
           audit_add(db, "partner.remove", partner.name, NULL, e);
}

bool partner_set_in_timeline(struct db *db, const struct user *partner, const char *owner_name,
                             bool in_timeline, struct err *e) {
    struct user owner;
    return account_find_for_member(db, owner_name, &owner, e) &&
           partners_set_in_timeline(db, owner.key, partner->key, in_timeline, e);
}
