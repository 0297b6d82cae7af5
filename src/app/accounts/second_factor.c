#include "app/accounts/second_factor.h"

#include <ctype.h>

#include "app/accounts/totp.h"
#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/accounts/second_factors.h"
#include "store/accounts/secrets.h"
#include "store/accounts/sessions.h"
#include "store/queue/changes.h"

#define SETUP_LIFETIME_MS (30 * MINUTE_MS)
#define RECOVERY_CODE_LENGTH 16 /* 80 bits, so that a fast hash is enough */

/* Apps show a code with a space in it, and a recovery code may be typed from paper, where O and I
 * look like digits that base32 does not have. */
static const char *without_marks(struct arena *a, const char *code) {
    char *plain = arena_text(a, code);
    size_t length = 0;
    for (const char *at = code; *at; at++) {
        if (isalnum((unsigned char)*at)) plain[length++] = (char)toupper((unsigned char)*at);
    }
    plain[length] = '\0';
    for (char *at = plain; length == RECOVERY_CODE_LENGTH && *at; at++) {
        if (*at == '0' || *at == '1') *at = *at == '0' ? 'O' : 'I';
    }
    return plain;
}

/* The session proves who is asking, so the row needs no secret of its own to be found by. */
static const char *setup_hash(struct db *db, const struct user *user) {
    return secret_hash(db_arena(db), arena_printf(db_arena(db), "totp setup %s", user->id));
}

static bool record(struct db *db, const struct user *user, const char *what, struct err *e) {
    return audit_add(db, "user.2fa", user->name, what, e) && changes_note_account(db, user->key, e);
}

bool second_factor_is_on(struct db *db, const struct user *user, bool *is_on, struct err *e) {
    struct second_factor factor;
    if (!second_factors_read(db, user->key, &factor, e)) return false;
    *is_on = factor.secret != NULL;
    return true;
}

bool second_factor_begin(struct db *db, const struct user *user, const char **secret,
                         struct err *e) {
    bool is_on = false;
    if (!second_factor_is_on(db, user, &is_on, e)) return false;
    if (is_on) return fail(e, ERR_CONFLICT, "You have a second factor already. Turn it off first.");
    *secret = totp_secret_new(db_arena(db));
    return secrets_insert(
        db,
        &(struct secret){setup_hash(db, user), SECRET_TOTP_SETUP, user->key, .value = *secret,
                         .expires_steady_ms = db_steady_ms(db) + SETUP_LIFETIME_MS},
        e);
}

static bool add_recovery_code(struct db *db, const struct user *user, const char **shown,
                              struct err *e) {
    struct arena *a = db_arena(db);
    const char *code = base32_random(a, RECOVERY_CODE_LENGTH);
    *shown = arena_printf(a, "%.4s-%.4s-%.4s-%.4s", code, code + 4, code + 8, code + 12);
    return recovery_codes_insert(db, user->key, secret_hash(a, code), e);
}

bool second_factor_confirm(struct db *db, const struct user *user, const char *code,
                           const char *session_hash,
                           const char *recovery_codes[RECOVERY_CODE_COUNT], struct err *e) {
    struct secret setup;
    if (!allow_missing(
            secrets_find(db, setup_hash(db, user), SECRET_BIT(SECRET_TOTP_SETUP), &setup, e), e)) {
        return false;
    }
    if (!setup.hash) return fail(e, ERR_CONFLICT, "The set-up has expired. Start it again.");
    struct second_factor factor = {
        .secret = setup.value,
        .used_step = totp_find_step(setup.value, without_marks(db_arena(db), code), db_now_ms(db))};
    if (!factor.used_step) {
        return fail(e, ERR_INVALID,
                    "That code is wrong. Type the one that the app shows now, and check that the "
                    "phone's and the server's clocks are right.");
    }
    bool ok = secrets_delete(db, setup.hash, e) && second_factors_save(db, user->key, &factor, e);
    for (size_t i = 0; ok && i < RECOVERY_CODE_COUNT; i++)
        ok = add_recovery_code(db, user, &recovery_codes[i], e);
    return ok && sessions_delete_all_of(db, user->key, session_hash, e) &&
           record(db, user, "on", e);
}

/* A code of an earlier step than the last is refused too, since someone may have seen it. */
static bool use_code(struct db *db, const struct user *user, struct second_factor *factor,
                     const char *code, struct err *e) {
    int64_t step = totp_find_step(factor->secret, code, db_now_ms(db));
    if (step > factor->used_step) {
        factor->used_step = step;
        return second_factors_save(db, user->key, factor, e);
    }
    if (step)
        return fail(e, ERR_UNAUTHENTICATED, "That code has been used. Wait for the next one.");

    bool is_known = false;
    if (!recovery_codes_take(db, user->key, secret_hash(db_arena(db), code), &is_known, e))
        return false;
    if (!is_known) return fail(e, ERR_UNAUTHENTICATED, "That code is wrong, or has been used.");
    return record(db, user, "a recovery code was used", e);
}

bool second_factor_check(struct db *db, struct throttle *throttle, const struct user *user,
                         const char *code, struct err *e) {
    struct second_factor factor;
    if (!second_factors_read(db, user->key, &factor, e)) return false;
    if (!factor.secret) return true;
    if (!code || !*code) {
        return fail(
            e, ERR_SECOND_FACTOR,
            "This account also needs a code from its authenticator app, or a recovery code.");
    }
    if (!throttle_code(throttle, user->name, e) ||
        !use_code(db, user, &factor, without_marks(db_arena(db), code), e)) {
        return false;
    }
    throttle_give_back(throttle);
    return true;
}

bool second_factor_remove(struct db *db, const struct user *user, struct err *e) {
    bool is_on = false;
    if (!second_factor_is_on(db, user, &is_on, e)) return false;
    if (!is_on) return fail(e, ERR_CONFLICT, "%s has no second factor.", user->name);
    return second_factors_delete(db, user->key, e) && record(db, user, "off", e);
}
