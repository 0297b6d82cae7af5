/* The routes for the caller's own account: its usage, its time zone, its password and its sessions.
 */
#include "api/accounts/session.h"
#include "api/core/auth.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/accounts/sign_in.h"
#include "app/accounts/time_zones.h"
#include "app/ingest/quota.h"
#include "store/accounts/identities.h"
#include "store/accounts/second_factors.h"
#include "store/accounts/users.h"
#include "store/photos/timeline.h"

bool handle_account_show(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    int64_t photos = 0;
    int64_t used_bytes = 0;
    /* clang-format off */
    return timeline_count(r->db, user->key, &photos, e) &&
           quota_used_bytes(r->db, user, &used_bytes, e) &&
           reply_data(r, 200, json_pack("{ss sb ss? sI so sI sI}",
               "name", user->name,
               "isAdmin", user->is_admin,
               "timeZone", user->time_zone,
               "usedBytes", (json_int_t)used_bytes,
               "quotaBytes", user->quota_bytes == NO_QUOTA ? json_null() : json_integer(user->quota_bytes),
               "photoCount", (json_int_t)photos,
               "trashRetentionMs", (json_int_t)r->settings->trash_retention_ms));
    /* clang-format on */
}

bool handle_account_update(struct request *r, struct err *e) {
    const char *zone = NULL;
    if (!body_text(r, "timeZone", &zone, e)) return false;
    bool is_given = json_object_get(r->body, "timeZone") != NULL;
    if (is_given && !account_set_time_zone(r->db, &r->caller.user, zone, e)) return false;
    return handle_account_show(r, e);
}

bool handle_member_list(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && users_list_others(r->db, r->caller.user.key, &page, e) &&
           reply_page(r, &page);
}

bool handle_account_show_sign_in(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    struct second_factor factor;
    bool is_linked = false;
    /* clang-format off */
    return second_factors_read(r->db, user->key, &factor, e) &&
           identities_has(r->db, user->key, r->settings->oidc_issuer, &is_linked, e) &&
           reply_data(r, 200, json_pack("{sb sb sI sb ss?}",
               "hasPassword", user->password_hash != NULL,
               "hasSecondFactor", factor.secret != NULL,
               "recoveryCodesLeft", (json_int_t)factor.recovery_codes_left,
               "isLinked", is_linked,
               "provider", provider_name(r)));
    /* clang-format on */
}

bool handle_password_proof_parse(struct request *r, struct err *e) {
    struct password_proof *proof = REQUEST_STATE(r, struct password_proof);
    proof->throttle = auth_throttle(r);
    return body_text(r, "password", &proof->password, e) &&
           password_proof_begin(proof, &r->caller.user, e);
}

bool handle_password_proof_verify(struct request *r, struct err *e) {
    return password_proof_verify(r->state, &r->caller.user, e);
}

bool handle_password_change_parse(struct request *r, struct err *e) {
    struct password_change *change = REQUEST_STATE(r, struct password_change);
    change->throttle = auth_throttle(r);
    return body_needs_text(r, "currentPassword", &change->current, e) &&
           body_needs_text(r, "newPassword", &change->wanted, e) &&
           password_change_begin(change, &r->caller.user, e);
}

bool handle_password_change_hash(struct request *r, struct err *e) {
    return password_change_verify(r->arena, r->state, &r->caller.user, e);
}

bool handle_password_change_store(struct request *r, struct err *e) {
    return password_change_finish(r->db, r->state, &r->caller.user, r->caller.secret_hash, e) &&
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
