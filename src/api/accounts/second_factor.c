/* The routes that turn an account's second factor on and off. */
#include "app/accounts/second_factor.h"

#include "api/core/auth.h"
#include "api/core/params.h"
#include "api/core/qr_code.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "http/fields.h"
#include "store/accounts/users.h"

bool handle_totp_begin(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    const char *secret = NULL;
    if (!second_factor_begin(r->db, user, &secret, e)) return false;
    const char *url =
        arena_printf(r->arena, "otpauth://totp/Sleetgarden:%s?secret=%s&issuer=Sleetgarden",
                     http_encode(r->arena, user->name), secret);
    struct buffer svg = {0};
    bool ok = qr_code_draw(&svg, url, e) &&
              reply_data(r, 200,
                         json_pack("{ss ss ss%}", "secret", secret, "otpauthUrl", url, "qrCodeSvg",
                                   svg.bytes, svg.size));
    buffer_release(&svg);
    return ok;
}

bool handle_totp_confirm(struct request *r, struct err *e) {
    const char *code = NULL;
    const char *recovery_codes[RECOVERY_CODE_COUNT];
    if (!body_needs_text(r, "code", &code, e) ||
        !second_factor_confirm(r->db, &r->caller.user, code, r->caller.secret_hash, recovery_codes,
                               e))
        return false;
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT(recovery_codes); i++)
        json_array_append_new(list, json_string(recovery_codes[i]));
    return reply_data(r, 200, json_pack("{so}", "recoveryCodes", list));
}

bool handle_totp_remove(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    struct throttle throttle = auth_throttle(r);
    const char *code = NULL;
    if (!body_needs_text(r, "code", &code, e)) return false;
    if (!second_factor_check(r->db, &throttle, user, code, e)) {
        /* The session is still good, and a 401 would tell the page that it has ended. */
        if (e->code == ERR_UNAUTHENTICATED) e->code = ERR_DENIED;
        return false;
    }
    return second_factor_remove(r->db, user, e) && reply_empty(r, 204);
}

bool handle_totp_reset(struct request *r, struct err *e) {
    struct user user;
    return users_find_named(r->db, r->params[0], &user, e) &&
           second_factor_remove(r->db, &user, e) && reply_empty(r, 204);
}
