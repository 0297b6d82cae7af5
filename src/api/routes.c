#include "api/handlers.h"

#define UPLOAD_STEPS \
    .body = BODY_FILE, .read = upload_read, .work = upload_check, .write = upload_commit
#define PASSWORD_STEPS(find, hash, store) \
    .body = BODY_JSON, .read = (find), .work = (hash), .write = (store), .hashes_passwords = true

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/thumbs/:id/:file",    MAY_READ,       .read = download_thumbnail, .is_quiet = true},

    {"GET",    "/",                    ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/setup",               ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/assets/*",            ANYONE,         .begin = page_asset, .is_quiet = true},
    {"GET",    "/healthz",             ANYONE,         .begin = health_alive, .is_quiet = true},
    {"GET",    "/readyz",              ANYONE,         .begin = health_copy, .read = health_ready, .is_quiet = true},

    {"POST",   "/setup",               ANYONE,         .begin = health_copy, PASSWORD_STEPS(setup_check, setup_hash, setup_create)},
    {"POST",   "/session",             ANYONE,         .begin = health_copy, PASSWORD_STEPS(login_find, login_verify, login_open)},
    {"GET",    "/session",             ANYONE,         .begin = health_copy, .read = session_show},
    {"DELETE", "/session",             ANYONE,         .write = session_close},

    {"POST",   "/photos",              MAY_UPLOAD,     .admit = upload_admit_post, UPLOAD_STEPS},
    {"PUT",    "/photos/upload/*",     MAY_UPLOAD,     .admit = upload_admit_put, UPLOAD_STEPS},
    {"GET",    "/photos",              MAY_SEE_STATUS, .read = photo_list, .is_quiet = true},
    {"GET",    "/photos/:id",          MAY_SEE_STATUS, .read = photo_show},
    {"DELETE", "/photos/:id",          MAY_EDIT,       .write = photo_delete},
    {"POST",   "/photos/:id/restore",  MAY_EDIT,       .write = photo_restore},
    {"POST",   "/photos/:id/retry",    MAY_EDIT,       .write = photo_retry},
    {"GET",    "/photos/:id/original", MAY_READ,       .read = download_original},

    {"GET",    "/tokens",              MAY_MANAGE_OWN_TOKENS, .read = token_list},
    {"POST",   "/tokens",              MAY_MANAGE_OWN_TOKENS, .body = BODY_JSON, .write = token_create},
    {"DELETE", "/tokens/:id",          MAY_MANAGE_OWN_TOKENS, .write = token_revoke},
    {"GET",    "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .read = token_list},
    {"POST",   "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .body = BODY_JSON, .write = token_create},
    {"DELETE", "/admin/tokens/:id",    MAY_MANAGE_ALL_TOKENS, .write = token_revoke},

    {"GET",    "/admin/users",         MAY_ADMINISTER, .read = user_list},
    {"POST",   "/admin/users",         MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_create)},
    {"PATCH",  "/admin/users/:name",   MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_update)},
    {"DELETE", "/admin/users/:name",   MAY_ADMINISTER, .write = user_delete},

    {"GET",    "/admin/status",        MAY_ADMINISTER, .begin = health_copy, .read = health_status},
    {"GET",    "/admin/audit",         MAY_ADMINISTER, .read = admin_audit},
    {"GET",    "/admin/migrations",    MAY_ADMINISTER, .read = admin_migrations},
    {"GET",    "/admin/dlq",           MAY_ADMINISTER, .read = dlq_list},
    {"POST",   "/admin/dlq/replay",    MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_replay},
    {"POST",   "/admin/dlq/discard",   MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_discard},
    {"GET",    "/admin/dlq/:id",       MAY_ADMINISTER, .read = dlq_show},
    {0},
};
/* clang-format on */
