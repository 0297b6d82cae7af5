/* One's own account: what it stores, its password and its sessions. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/throttle.h"
#include "api/handlers.h"
#include "app/accounts/accounts.h"
#include "app/accounts/passwords.h"
#include "app/ingest/quota.h"
#include "store/accounts/sessions.h"
#include "store/accounts/users.h"
#include "store/photos/timeline.h"

bool handle_account_show(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    int64_t photos = 0;
    int64_t used_bytes = 0;
    /* clang-format off */
    return timeline_count_ready(r->db, user->key, &photos, e) &&
           quota_used_bytes(r->db, user, &used_bytes, e) &&
           reply_data(r, 200, json_pack("{ss sb sI so sI sI}",
               "name", user->name,
               "isAdmin", user->is_admin,
               "usedBytes", (json_int_t)used_bytes,
               "quotaBytes", user->quota_bytes == NO_QUOTA ? json_null() : json_integer(user->quota_bytes),
               "photoCount", (json_int_t)photos,
               "trashRetentionMs", (json_int_t)r->settings->trash_retention_ms));
    /* clang-format on */
}

bool handle_member_list(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && users_list_others(r->db, r->caller.user.key, &page, e) &&
           reply_page(r, &page);
}

struct password_change {
    const char *current;
    const char *wanted;
    const char *hash;
    struct try try;
};

bool handle_password_change_parse(struct request *r, struct err *e) {
    struct password_change *change = REQUEST_STATE(r, struct password_change);
    return body_needs_text(r, "currentPassword", &change->current, e) &&
           body_needs_text(r, "newPassword", &change->wanted, e) &&
           password_check(change->wanted, e) &&
           throttle_account(r, r->caller.user.name, &change->try, e);
}

bool handle_password_change_hash(struct request *r, struct err *e) {
    struct password_change *change = r->state;
    if (!password_matches(r->caller.user.password_hash, change->current)) {
        return fail(e, ERR_DENIED, "The current password is wrong.");
    }
    throttle_give_back(r, &change->try);
    return password_hash(r->arena, change->wanted, &change->hash, e);
}

/* If anyone else changed it meanwhile, that ended this session, and the step is not reached. */
bool handle_password_change_store(struct request *r, struct err *e) {
    const struct password_change *change = r->state;
    struct user after = r->caller.user;
    after.password_hash = change->hash;
    return account_change(r->db, &r->caller.user, &after, r->caller.secret_hash, e) &&
           reply_empty(r, 204);
}

bool handle_session_list(struct request *r, struct err *e) {
    json_t *list = NULL;
    return sessions_to_json(r->db, r->caller.user.key, r->caller.secret_hash, &list, e) &&
           reply_list(r, list, NULL);
}

bool handle_session_end(struct request *r, struct err *e) {
    return sessions_delete_by_id(r->db, r->caller.user.key, r->params[0], e) && reply_empty(r, 204);
}

bool handle_session_end_others(struct request *r, struct err *e) {
    return sessions_delete_all_of(r->db, r->caller.user.key, r->caller.secret_hash, e) &&
           reply_empty(r, 204);
}
