#include "api/handlers.h"

#define UPLOAD_STEPS \
    .body = BODY_FILE, .read = upload_read, .work = upload_check, .write = upload_commit, \
    .creates = true, .takes_uploads = true
#define TUS_PART_STEPS \
    .begin = tus_check_version, .body = BODY_FILE, .read = tus_read, .work = tus_check, \
    .takes_uploads = true
#define PASS_STEPS .read = care_read, .work = care_check, .write = care_write
#define PASSWORD_STEPS(find, hash, store) \
    .body = BODY_JSON, .read = (find), .work = (hash), .write = (store), .hashes_passwords = true

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/thumbs/:id/:file",    MAY_READ,       .read = download_thumbnail, .is_quiet = true, .is_free = true},
    {"GET",    "/s/:token/thumbs/:id/:file", MAY_VISIT_LINK, .read = download_thumbnail, .is_quiet = true, .is_free = true},
    {"GET",    "/cdn/:id/:file",       ANYONE,         .begin = cdn_check_secret, .read = cdn_thumbnail, .is_quiet = true, .is_free = true},

    {"GET",    "/",                    ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/admin",               ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/setup",               ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/app/*",               ANYONE,         .begin = page_index, .is_quiet = true},
    {"GET",    "/assets/*",            ANYONE,         .begin = page_asset, .is_quiet = true},
    {"GET",    "/healthz",             ANYONE,         .begin = health_alive, .is_quiet = true},
    {"GET",    "/readyz",              ANYONE,         .begin = health_copy, .read = health_ready, .is_quiet = true, .is_free = true},
    {"GET",    "/metrics",             MAY_SEE_METRICS, .begin = health_copy, .read = metrics_scrape, .is_quiet = true},
    {"GET",    "/openapi.json",        ANYONE,         .begin = page_openapi, .is_quiet = true},

    {"POST",   "/setup",               ANYONE,         .begin = health_copy, PASSWORD_STEPS(setup_check, setup_hash, setup_create)},
    {"POST",   "/session",             ANYONE,         .begin = health_copy, PASSWORD_STEPS(login_find, login_verify, login_open)},
    {"GET",    "/session",             ANYONE,         .begin = health_copy, .read = session_show},
    {"DELETE", "/session",             ANYONE,         .write = session_close},
    {"GET",    "/account",             MAY_READ,       .read = account_show},
    {"POST",   "/account/password",    MAY_MANAGE_OWN_TOKENS, PASSWORD_STEPS(password_change_parse, password_change_hash, password_change_store)},
    {"GET",    "/sessions",            MAY_MANAGE_OWN_TOKENS, .read = session_list},
    {"DELETE", "/sessions",            MAY_MANAGE_OWN_TOKENS, .write = session_end_others},
    {"DELETE", "/sessions/:id",        MAY_MANAGE_OWN_TOKENS, .write = session_end},
    {"GET",    "/members",             MAY_READ,       .read = member_list},

    {"POST",   "/photos",              MAY_UPLOAD,     .admit = upload_admit_post, UPLOAD_STEPS},
    {"PUT",    "/photos/upload/*",     MAY_UPLOAD,     .admit = upload_admit_put, UPLOAD_STEPS},
    {"GET",    "/photos",              MAY_SEE_STATUS, .read = photo_list, .is_quiet = true},
    {"GET",    "/months",              MAY_READ,       .read = month_list, .is_quiet = true},
    {"POST",   "/photos/batch",        MAY_EDIT,       .body = BODY_JSON, .write = photo_batch},
    {"GET",    "/photos/:id",          MAY_SEE_STATUS, .read = photo_show},
    {"PATCH",  "/photos/:id",          MAY_EDIT,       .body = BODY_JSON, .write = photo_update},
    {"DELETE", "/photos/:id",          MAY_EDIT,       .write = photo_delete},
    {"POST",   "/photos/:id/restore",  MAY_EDIT,       .write = photo_restore},
    {"POST",   "/photos/:id/retry",    MAY_EDIT,       .write = photo_retry},
    {"GET",    "/photos/:id/original", MAY_READ,       .read = download_original},
    {"GET",    "/photos/:id/versions", MAY_READ,       .read = version_list},
    {"GET",    "/photos/:id/history",  MAY_READ,       .read = story_for_owner},
    {"DELETE", "/photos/:id/versions/:number", MAY_EDIT, .write = version_delete},
    {"DELETE", "/trash",               MAY_EDIT,       .write = trash_delete},

    {"GET",    "/albums",                   MAY_READ, .read = album_list},
    {"POST",   "/albums",                   MAY_EDIT, .body = BODY_JSON, .write = album_post, .creates = true},
    {"GET",    "/albums/:id",               MAY_READ, .read = album_show},
    {"PATCH",  "/albums/:id",               MAY_EDIT, .body = BODY_JSON, .write = album_update},
    {"DELETE", "/albums/:id",               MAY_EDIT, .write = album_delete},
    {"POST",   "/albums/:id/photos",        MAY_EDIT, .body = BODY_JSON, .write = album_add_photos},
    {"POST",   "/albums/:id/photos/remove", MAY_EDIT, .body = BODY_JSON, .write = album_remove_photos},
    {"PUT",    "/albums/:id/members/:name", MAY_EDIT, .body = BODY_JSON, .write = album_set_member},
    {"DELETE", "/albums/:id/members/:name", MAY_EDIT, .write = album_remove_member},

    /* A link may take uploads, so even reading one takes more than a token of scope read. */
    {"GET",    "/shares",            MAY_EDIT, .read = share_list},
    {"POST",   "/shares",            MAY_EDIT, PASSWORD_STEPS(share_parse, share_hash, share_create), .creates = true},
    {"GET",    "/shares/:id",        MAY_EDIT, .read = share_show},
    {"GET",    "/shares/:id/qr.svg", MAY_EDIT, .read = share_draw},
    {"DELETE", "/shares/:id",        MAY_EDIT, .write = share_revoke},

    {"GET",     "/s/:token",                     ANYONE,         .read = link_page},
    {"GET",     "/s/:token/info",                MAY_OPEN_LINK,  .read = visit_describe},
    {"POST",    "/s/:token/unlock",              ANYONE,         PASSWORD_STEPS(unlock_parse, unlock_verify, NULL)},
    {"GET",     "/s/:token/months",              MAY_VISIT_LINK, .read = month_list, .is_quiet = true},
    {"GET",     "/s/:token/photos",              MAY_VISIT_LINK, .read = photo_list, .is_quiet = true},
    {"GET",     "/s/:token/photos/:id",          MAY_VISIT_LINK, .read = photo_show},
    {"GET",     "/s/:token/photos/:id/original", MAY_VISIT_LINK, .read = download_original},
    {"POST",    "/s/:token/guest",               MAY_VISIT_LINK, .body = BODY_JSON, .write = guest_introduce},
    {"GET",     "/s/:token/uploads",             MAY_BE_GUEST,   .read = guest_upload_list, .is_quiet = true},
    {"POST",    "/s/:token/photos",              MAY_BE_GUEST,   .admit = upload_admit_post, UPLOAD_STEPS},
    {"PUT",     "/s/:token/photos/upload/*",     MAY_BE_GUEST,   .admit = upload_admit_put, UPLOAD_STEPS},
    {"OPTIONS", "/s/:token/tus",                 ANYONE,         .begin = tus_describe},
    {"POST",    "/s/:token/tus",                 MAY_BE_GUEST,   TUS_PART_STEPS, .admit = tus_admit_creation, .write = tus_create, .creates = true},
    {"PATCH",   "/s/:token/tus/:id",             MAY_BE_GUEST,   TUS_PART_STEPS, .admit = tus_admit_part, .write = tus_append},
    {"HEAD",    "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = tus_check_version, .admit = tus_admit_question, .read = tus_tell_offset},
    {"DELETE",  "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = tus_check_version, .admit = reservation_take_over, .write = tus_terminate},

    {"POST",   "/uploads",              MAY_UPLOAD,     .body = BODY_JSON, .read = reservation_parse, .write = reservation_create, .creates = true, .refresh = reservation_refresh, .takes_uploads = true},
    {"GET",    "/uploads/:id",          MAY_SEE_STATUS, .read = reservation_show},
    {"DELETE", "/uploads/:id",          MAY_UPLOAD,     .admit = reservation_take_over, .write = reservation_cancel},
    {"PUT",    "/uploads/:id/bytes",    ANYONE,         .admit = signed_put_admit, .body = BODY_FILE, .read = signed_put_compare, .write = signed_put_record, .takes_uploads = true},
    {"POST",   "/uploads/:id/finalize", MAY_UPLOAD,     .body = BODY_JSON, .read = finalize_read, .work = upload_check, .write = finalize_commit},

    {"OPTIONS", "/tus",     ANYONE,     .begin = tus_describe},
    {"OPTIONS", "/tus/:id", ANYONE,     .begin = tus_describe},
    {"POST",    "/tus",     MAY_UPLOAD, TUS_PART_STEPS, .admit = tus_admit_creation, .write = tus_create, .creates = true},
    {"PATCH",   "/tus/:id", MAY_UPLOAD, TUS_PART_STEPS, .admit = tus_admit_part, .write = tus_append},
    {"HEAD",    "/tus/:id", MAY_UPLOAD, .begin = tus_check_version, .admit = tus_admit_question, .read = tus_tell_offset},
    {"DELETE",  "/tus/:id", MAY_UPLOAD, .begin = tus_check_version, .admit = reservation_take_over, .write = tus_terminate},

    {"POST",   "/zips",                     MAY_READ,       .body = BODY_JSON, .read = zip_choose, .write = zip_create, .creates = true},
    {"POST",   "/zips/:id/photos",          MAY_READ,       .body = BODY_JSON, .read = zip_choose, .write = zip_extend},
    {"GET",    "/zips/:id",                 MAY_READ,       .read = zip_find_file, .work = zip_add_piece},
    {"POST",   "/s/:token/zips",            MAY_VISIT_LINK, .body = BODY_JSON, .read = zip_choose, .write = zip_create},
    {"POST",   "/s/:token/zips/:id/photos", MAY_VISIT_LINK, .body = BODY_JSON, .read = zip_choose, .write = zip_extend},
    {"GET",    "/s/:token/zips/:id",        MAY_VISIT_LINK, .read = zip_find_file, .work = zip_add_piece},

    {"GET",    "/events",              MAY_READ,       .read = event_list},
    {"GET",    "/notifications",       MAY_READ,       .read = notification_list},
    {"POST",   "/notifications/read",  MAY_EDIT,       .body = BODY_JSON, .write = notification_mark_read},
    {"GET",    "/issues",              MAY_READ,       .read = issue_list},
    {"POST",   "/issues",              MAY_EDIT,       .body = BODY_JSON, .write = issue_create, .creates = true},
    {"GET",    "/issues/:id",          MAY_READ,       .read = issue_show},
    {"PATCH",  "/issues/:id",          MAY_EDIT,       .body = BODY_JSON, .write = issue_update},

    {"GET",    "/tokens",              MAY_MANAGE_OWN_TOKENS, .read = token_list},
    {"POST",   "/tokens",              MAY_MANAGE_OWN_TOKENS, .body = BODY_JSON, .write = token_create, .creates = true},
    {"DELETE", "/tokens/:id",          MAY_MANAGE_OWN_TOKENS, .write = token_revoke},
    {"GET",    "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .read = token_list},
    {"POST",   "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .body = BODY_JSON, .write = token_create, .creates = true},
    {"DELETE", "/admin/tokens/:id",    MAY_MANAGE_ALL_TOKENS, .write = token_revoke},

    {"GET",    "/admin/users",         MAY_ADMINISTER, .read = user_list},
    {"POST",   "/admin/users",         MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_create), .creates = true},
    {"PATCH",  "/admin/users/:name",   MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_update)},
    {"DELETE", "/admin/users/:name",   MAY_ADMINISTER, .write = user_delete},

    {"GET",    "/admin/status",        MAY_ADMINISTER, .begin = health_copy, .read = health_status, .is_quiet = true},
    {"GET",    "/admin/audit",         MAY_ADMINISTER, .read = admin_audit},
    {"GET",    "/admin/migrations",    MAY_ADMINISTER, .read = admin_migrations},
    {"GET",    "/admin/dlq",           MAY_ADMINISTER, .read = dlq_list},
    {"POST",   "/admin/dlq/replay",    MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_replay},
    {"POST",   "/admin/dlq/discard",   MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_discard},
    {"GET",    "/admin/dlq/:id",       MAY_ADMINISTER, .read = dlq_show},

    {"GET",    "/admin/photos/:id/history", MAY_ADMINISTER, .read = story_for_admin},
    {"PUT",    "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_hold},
    {"DELETE", "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_unhold},
    {"POST",   "/admin/signals",       MAY_ADMINISTER, .body = BODY_JSON, .write = signal_receive, .creates = true},
    {"POST",   "/admin/reconcile",     MAY_ADMINISTER, .begin = care_begin_reconcile, PASS_STEPS},
    {"POST",   "/admin/fsck",          MAY_ADMINISTER, .begin = care_begin_fsck, PASS_STEPS},
    {"POST",   "/admin/rescan",        MAY_ADMINISTER, .begin = health_copy, .write = rescan_begin, .creates = true},
    {"GET",    "/admin/rescan",        MAY_ADMINISTER, .begin = health_copy, .read = rescan_show},
    {"POST",   "/admin/photos/:id/release", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_release},
    {"POST",   "/admin/rerender",      MAY_ADMINISTER, .write = care_rerender, .creates = true},
    {"PUT",    "/admin/chores/:name",  MAY_HANDLE_FILES, .body = BODY_JSON, .write = care_record_chore},
    {"GET",    "/admin/backup/database", MAY_HANDLE_FILES, .read = backup_send_database},
    {"GET",    "/admin/backup/files/*",  MAY_HANDLE_FILES, .read = backup_send_file, .is_quiet = true},

    {"POST",   "/admin/pause",         MAY_ADMINISTER, .body = BODY_JSON, .write = flow_pause},
    {"POST",   "/admin/resume",        MAY_ADMINISTER, .body = BODY_JSON, .write = flow_resume},
    {"GET",    "/admin/drain",         MAY_ADMINISTER, .begin = health_copy, .read = flow_await_drain},
    {"GET",    "/admin/webhooks",      MAY_ADMINISTER, .read = webhook_list},
    {"POST",   "/admin/webhooks",      MAY_ADMINISTER, .body = BODY_JSON, .write = webhook_create, .creates = true},
    {"DELETE", "/admin/webhooks/:id",  MAY_ADMINISTER, .write = webhook_delete},
    {"POST",   "/admin/webhooks/:id/test", MAY_ADMINISTER, .read = webhook_plan_trial, .call = trial_send},
    {"POST",   "/admin/alerts/test",   MAY_ADMINISTER, .read = alert_plan_trial, .call = trial_send},
    {0},
};
/* clang-format on */
