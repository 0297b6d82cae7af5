#include "api/dav/dav.h"
#include "api/handlers.h"

#define UPLOAD_STEPS \
    .body = BODY_FILE, .read = upload_read, .work = upload_check, .write = upload_commit, \
    .creates = true, .takes_uploads = true
#define TUS_PART_STEPS \
    .begin = tus_check_version, .body = BODY_FILE, .read = tus_read, .work = tus_check, \
    .takes_uploads = true
#define LENIENT .ignores_unknown_input = true
#define PAGE_TRAITS .is_quiet = true, LENIENT
#define THUMBNAIL_TRAITS .is_quiet = true, .is_free = true, .is_cached = true, LENIENT
#define PASS_STEPS .read = care_read, .work = care_check, .write = care_write
#define PASSWORD_STEPS(find, hash, store) \
    .body = BODY_JSON, .read = (find), .work = (hash), .write = (store), .hashes_passwords = true

#define PAGING "limit cursor"
#define PHOTO_FILTERS "q album kind status favourite trash from to"
#define DEAD_LETTER_FIELDS "ids class all limit dryRun reason"
#define SHARE_FIELDS \
    "albumId photoId title expiresAt password allowView allowDownload allowLocation allowUpload " \
    "maxFiles maxBytes"

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/thumbs/:id/:file",    MAY_READ,       .read = download_thumbnail, THUMBNAIL_TRAITS},
    {"GET",    "/s/:token/thumbs/:id/:file", MAY_VISIT_LINK, .read = download_thumbnail, THUMBNAIL_TRAITS},
    {"GET",    "/cdn/:id/:file",       ANYONE,         .begin = cdn_check_secret, .read = cdn_thumbnail, THUMBNAIL_TRAITS},

    {"GET",    "/",                    ANYONE,         .begin = page_index, PAGE_TRAITS},
    {"GET",    "/admin",               ANYONE,         .begin = page_index, PAGE_TRAITS},
    {"GET",    "/setup",               ANYONE,         .begin = page_index, PAGE_TRAITS},
    {"GET",    "/app/*",               ANYONE,         .begin = page_index, PAGE_TRAITS},
    {"GET",    "/assets/*",            ANYONE,         .begin = page_asset, PAGE_TRAITS},
    {"GET",    "/healthz",             ANYONE,         .begin = health_alive, .is_quiet = true, LENIENT},
    {"GET",    "/readyz",              ANYONE,         .begin = health_copy, .read = health_ready, .is_quiet = true, .is_free = true, LENIENT},
    {"GET",    "/metrics",             MAY_SEE_METRICS, .begin = health_copy, .read = metrics_scrape, .is_quiet = true},
    {"GET",    "/openapi.json",        ANYONE,         .begin = page_openapi, PAGE_TRAITS},

    {"POST",   "/setup",               ANYONE,         .begin = health_copy, PASSWORD_STEPS(setup_check, setup_hash, setup_create), .fields = "token username password"},
    {"POST",   "/session",             ANYONE,         .begin = health_copy, PASSWORD_STEPS(login_find, login_verify, login_open), .fields = "username password"},
    {"GET",    "/session",             ANYONE,         .begin = health_copy, .read = session_show},
    {"DELETE", "/session",             ANYONE,         .write = session_close},
    {"GET",    "/account",             MAY_READ,       .read = account_show},
    {"POST",   "/account/password",    MAY_MANAGE_OWN_TOKENS, PASSWORD_STEPS(password_change_parse, password_change_hash, password_change_store), .fields = "currentPassword newPassword"},
    {"GET",    "/sessions",            MAY_MANAGE_OWN_TOKENS, .read = session_list},
    {"DELETE", "/sessions",            MAY_MANAGE_OWN_TOKENS, .write = session_end_others},
    {"DELETE", "/sessions/:id",        MAY_MANAGE_OWN_TOKENS, .write = session_end},
    {"GET",    "/members",             MAY_READ,       .read = member_list, .query = PAGING},

    {"POST",   "/photos",              MAY_UPLOAD,     .admit = upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt"},
    {"PUT",    "/photos/upload/*",     MAY_UPLOAD,     .admit = upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt"},
    {"GET",    "/photos",              MAY_SEE_STATUS, .read = photo_list, .is_quiet = true, .query = PHOTO_FILTERS " ids skip " PAGING},
    {"GET",    "/months",              MAY_READ,       .read = month_list, .is_quiet = true, .query = PHOTO_FILTERS},
    {"POST",   "/photos/batch",        MAY_EDIT,       .body = BODY_JSON, .write = photo_batch, .fields = "action photoIds onlyTrashed"},
    {"GET",    "/photos/:id",          MAY_SEE_STATUS, .read = photo_show, .query = "wait"},
    {"PATCH",  "/photos/:id",          MAY_EDIT,       .body = BODY_JSON, .write = photo_update, .fields = "caption takenAt favourite"},
    {"DELETE", "/photos/:id",          MAY_EDIT,       .write = photo_delete, .query = "permanent"},
    {"POST",   "/photos/:id/restore",  MAY_EDIT,       .write = photo_restore},
    {"POST",   "/photos/:id/retry",    MAY_EDIT,       .write = photo_retry},
    {"POST",   "/photos/:id/detach",   MAY_EDIT,       .write = photo_detach},
    {"GET",    "/photos/:id/original", MAY_READ,       .read = download_original, .query = "version download"},
    {"GET",    "/photos/:id/versions", MAY_READ,       .read = version_list},
    {"GET",    "/photos/:id/history",  MAY_READ,       .read = story_for_owner},
    {"DELETE", "/photos/:id/versions/:number", MAY_EDIT, .write = version_delete},
    {"DELETE", "/trash",               MAY_EDIT,       .write = trash_delete},

    {"GET",    "/albums",                   MAY_READ, .read = album_list, .query = "photo " PAGING},
    {"POST",   "/albums",                   MAY_EDIT, .body = BODY_JSON, .write = album_post, .creates = true, .fields = "title photoIds"},
    {"GET",    "/albums/:id",               MAY_READ, .read = album_show},
    {"PATCH",  "/albums/:id",               MAY_EDIT, .body = BODY_JSON, .write = album_update, .fields = "title coverPhotoId"},
    {"DELETE", "/albums/:id",               MAY_EDIT, .write = album_delete},
    {"POST",   "/albums/:id/photos",        MAY_EDIT, .body = BODY_JSON, .write = album_add_photos, .fields = "photoIds"},
    {"POST",   "/albums/:id/photos/remove", MAY_EDIT, .body = BODY_JSON, .write = album_remove_photos, .fields = "photoIds"},
    {"PUT",    "/albums/:id/members/:name", MAY_EDIT, .body = BODY_JSON, .write = album_set_member, .fields = "role"},
    {"DELETE", "/albums/:id/members/:name", MAY_EDIT, .write = album_remove_member},

    /* A link may take uploads, so even reading one takes more than a token of scope read. */
    {"GET",    "/shares",            MAY_EDIT, .read = share_list, .query = "albumId photoId " PAGING},
    {"POST",   "/shares",            MAY_EDIT, PASSWORD_STEPS(share_parse, share_hash, share_create), .creates = true, .fields = SHARE_FIELDS},
    {"GET",    "/shares/:id",        MAY_EDIT, .read = share_show},
    {"GET",    "/shares/:id/qr.svg", MAY_EDIT, .read = share_draw, LENIENT},
    {"DELETE", "/shares/:id",        MAY_EDIT, .write = share_revoke},

    {"GET",     "/s/:token",                     ANYONE,         .read = link_page, LENIENT},
    {"GET",     "/s/:token/info",                MAY_OPEN_LINK,  .read = visit_describe},
    {"POST",    "/s/:token/unlock",              ANYONE,         PASSWORD_STEPS(unlock_parse, unlock_verify, NULL), .fields = "password"},
    {"GET",     "/s/:token/months",              MAY_VISIT_LINK, .read = month_list, .is_quiet = true, .query = "from to"},
    {"GET",     "/s/:token/photos",              MAY_VISIT_LINK, .read = photo_list, .is_quiet = true, .query = "from to skip " PAGING},
    {"GET",     "/s/:token/photos/:id",          MAY_VISIT_LINK, .read = photo_show, .query = "wait"},
    {"GET",     "/s/:token/photos/:id/original", MAY_VISIT_LINK, .read = download_original, LENIENT},
    {"POST",    "/s/:token/guest",               MAY_VISIT_LINK, .body = BODY_JSON, .write = guest_introduce, .fields = "name"},
    {"GET",     "/s/:token/uploads",             MAY_BE_GUEST,   .read = guest_upload_list, .is_quiet = true, .query = "ids " PAGING},
    {"POST",    "/s/:token/photos",              MAY_BE_GUEST,   .admit = upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt"},
    {"PUT",     "/s/:token/photos/upload/*",     MAY_BE_GUEST,   .admit = upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt"},
    {"OPTIONS", "/s/:token/tus",                 ANYONE,         .begin = tus_describe, LENIENT},
    {"OPTIONS", "/s/:token/tus/:id",             ANYONE,         .begin = tus_describe, LENIENT},
    {"POST",    "/s/:token/tus",                 MAY_BE_GUEST,   TUS_PART_STEPS, .admit = tus_admit_creation, .write = tus_create, .creates = true},
    {"PATCH",   "/s/:token/tus/:id",             MAY_BE_GUEST,   TUS_PART_STEPS, .admit = tus_admit_part, .write = tus_append},
    {"HEAD",    "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = tus_check_version, .admit = tus_admit_question, .read = tus_tell_offset},
    {"DELETE",  "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = tus_check_version, .admit = reservation_take_over, .write = tus_terminate},

    {"POST",   "/uploads",              MAY_UPLOAD,     .body = BODY_JSON, .read = reservation_parse, .write = reservation_create, .creates = true, .refresh = reservation_refresh, .takes_uploads = true, .fields = "filename size contentType sha256 modifiedAt commit replaces"},
    {"GET",    "/uploads/:id",          MAY_SEE_STATUS, .read = reservation_show},
    {"DELETE", "/uploads/:id",          MAY_UPLOAD,     .admit = reservation_take_over, .write = reservation_cancel},
    {"PUT",    "/uploads/:id/bytes",    ANYONE,         .admit = signed_put_admit, .body = BODY_FILE, .read = signed_put_compare, .write = signed_put_record, .takes_uploads = true, .query = "expires signature"},
    {"POST",   "/uploads/:id/finalize", MAY_UPLOAD,     .body = BODY_JSON, .read = finalize_read, .work = upload_check, .write = finalize_commit, .fields = "sha256"},

    {"OPTIONS", "/tus",     ANYONE,     .begin = tus_describe, LENIENT},
    {"OPTIONS", "/tus/:id", ANYONE,     .begin = tus_describe, LENIENT},
    {"POST",    "/tus",     MAY_UPLOAD, TUS_PART_STEPS, .admit = tus_admit_creation, .write = tus_create, .creates = true},
    {"PATCH",   "/tus/:id", MAY_UPLOAD, TUS_PART_STEPS, .admit = tus_admit_part, .write = tus_append},
    {"HEAD",    "/tus/:id", MAY_UPLOAD, .begin = tus_check_version, .admit = tus_admit_question, .read = tus_tell_offset},
    {"DELETE",  "/tus/:id", MAY_UPLOAD, .begin = tus_check_version, .admit = reservation_take_over, .write = tus_terminate},

    {"POST",   "/zips",                     MAY_READ,       .body = BODY_JSON, .read = zip_choose, .write = zip_create, .creates = true, .fields = "photoIds albumId"},
    {"POST",   "/zips/:id/photos",          MAY_READ,       .body = BODY_JSON, .read = zip_choose, .write = zip_extend, .fields = "photoIds albumId"},
    {"GET",    "/zips/:id",                 MAY_READ,       .read = zip_find_file, .work = zip_add_piece},
    {"POST",   "/s/:token/zips",            MAY_VISIT_LINK, .body = BODY_JSON, .read = zip_choose, .write = zip_create, .fields = "photoIds albumId"},
    {"POST",   "/s/:token/zips/:id/photos", MAY_VISIT_LINK, .body = BODY_JSON, .read = zip_choose, .write = zip_extend, .fields = "photoIds albumId"},
    {"GET",    "/s/:token/zips/:id",        MAY_VISIT_LINK, .read = zip_find_file, .work = zip_add_piece, LENIENT},

    {"OPTIONS",   "/dav",   ANYONE,         .begin = dav_describe, LENIENT},
    {"OPTIONS",   "/dav/*", ANYONE,         .begin = dav_describe, LENIENT},
    {"PROPFIND",  "/dav",   MAY_SEE_STATUS, .body = BODY_TEXT, .read = dav_list, .work = dav_list_hash, .is_quiet = true, LENIENT},
    {"PROPFIND",  "/dav/*", MAY_SEE_STATUS, .body = BODY_TEXT, .read = dav_list, .work = dav_list_hash, .is_quiet = true, LENIENT},
    {"GET",       "/dav",   MAY_SEE_STATUS, .read = dav_get, LENIENT},
    {"GET",       "/dav/*", MAY_SEE_STATUS, .read = dav_get, LENIENT},
    {"PUT",       "/dav/*", MAY_UPLOAD,     .admit = dav_admit_put, .body = BODY_FILE, .read = upload_read_arrival, .work = upload_check_arrival, .write = dav_commit_put, .takes_uploads = true, LENIENT},
    {"PROPPATCH", "/dav/*", MAY_UPLOAD,     .body = BODY_TEXT, .write = dav_patch, LENIENT},
    {"MKCOL",     "/dav/*", MAY_UPLOAD,     .write = dav_make_folder, LENIENT},
    {"MOVE",      "/dav/*", MAY_UPLOAD,     .write = dav_move, LENIENT},
    {"DELETE",    "/dav/*", MAY_UPLOAD,     .write = dav_delete, LENIENT},
    {"LOCK",      "/dav/*", MAY_UPLOAD,     .body = BODY_TEXT, .write = dav_lock, LENIENT},
    {"UNLOCK",    "/dav/*", MAY_UPLOAD,     .read = dav_unlock, LENIENT},

    {"GET",    "/events",              MAY_READ,       .read = event_list, .query = "account after wait notifications " PAGING},
    {"GET",    "/notifications",       MAY_READ,       .read = notification_list, .query = PAGING},
    {"POST",   "/notifications/read",  MAY_EDIT,       .body = BODY_JSON, .write = notification_mark_read, .fields = "upTo"},
    {"GET",    "/issues",              MAY_READ,       .read = issue_list, .query = "status " PAGING},
    {"POST",   "/issues",              MAY_EDIT,       .body = BODY_JSON, .write = issue_create, .creates = true, .fields = "title description photoId"},
    {"GET",    "/issues/:id",          MAY_READ,       .read = issue_show},
    {"PATCH",  "/issues/:id",          MAY_EDIT,       .body = BODY_JSON, .write = issue_update, .fields = "status"},

    {"GET",    "/tokens",              MAY_MANAGE_OWN_TOKENS, .read = token_list, .query = PAGING},
    {"POST",   "/tokens",              MAY_MANAGE_OWN_TOKENS, .body = BODY_JSON, .write = token_create, .creates = true, .fields = "scope name"},
    {"DELETE", "/tokens/:id",          MAY_MANAGE_OWN_TOKENS, .write = token_revoke},
    {"GET",    "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .read = token_list, .query = "username " PAGING},
    {"POST",   "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .body = BODY_JSON, .write = token_create, .creates = true, .fields = "username scope name"},
    {"DELETE", "/admin/tokens/:id",    MAY_MANAGE_ALL_TOKENS, .write = token_revoke},

    {"GET",    "/admin/users",         MAY_ADMINISTER, .read = user_list, .query = PAGING},
    {"POST",   "/admin/users",         MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_create), .creates = true, .fields = "username password admin"},
    {"PATCH",  "/admin/users/:name",   MAY_ADMINISTER, PASSWORD_STEPS(user_parse, user_hash, user_update), .fields = "password admin disabled quotaBytes"},
    {"DELETE", "/admin/users/:name",   MAY_ADMINISTER, .read = user_parse_removal, .write = user_delete, .query = "deletePhotos giveTo"},
    {"GET",    "/admin/users/:name/removal", MAY_ADMINISTER, .read = user_preview_removal},

    {"GET",    "/admin/status",        MAY_ADMINISTER, .begin = health_copy, .read = health_status, .is_quiet = true},
    {"GET",    "/admin/audit",         MAY_ADMINISTER, .read = admin_audit, .query = PAGING},
    {"GET",    "/admin/watched",       MAY_ADMINISTER, .read = watched_show},
    {"GET",    "/admin/migrations",    MAY_ADMINISTER, .read = admin_migrations},
    {"GET",    "/admin/dlq",           MAY_ADMINISTER, .read = dlq_list, .query = "class " PAGING},
    {"POST",   "/admin/dlq/replay",    MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_replay, .fields = DEAD_LETTER_FIELDS},
    {"POST",   "/admin/dlq/discard",   MAY_ADMINISTER, .body = BODY_JSON, .write = dlq_discard, .fields = DEAD_LETTER_FIELDS},
    {"GET",    "/admin/dlq/:id",       MAY_ADMINISTER, .read = dlq_show},

    {"GET",    "/admin/photos/:id/history", MAY_ADMINISTER, .read = story_for_admin},
    {"PUT",    "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_hold, .fields = "reason"},
    {"DELETE", "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_unhold, .fields = "reason"},
    {"POST",   "/admin/signals",       MAY_ADMINISTER, .body = BODY_JSON, .write = signal_receive, .creates = true, .fields = "eventId eventType key"},
    {"POST",   "/admin/reconcile",     MAY_ADMINISTER, .begin = care_begin_reconcile, PASS_STEPS, .query = "acceptLoss cursor"},
    {"POST",   "/admin/fsck",          MAY_ADMINISTER, .begin = care_begin_fsck, PASS_STEPS, .query = "repair cursor"},
    {"POST",   "/admin/rescan",        MAY_ADMINISTER, .begin = health_copy, .write = rescan_begin, .creates = true},
    {"GET",    "/admin/rescan",        MAY_ADMINISTER, .begin = health_copy, .read = rescan_show, .query = "wait"},
    {"POST",   "/admin/photos/:id/release", MAY_ADMINISTER, .body = BODY_JSON, .write = photo_release, .fields = "reason"},
    {"POST",   "/admin/rerender",      MAY_ADMINISTER, .write = care_rerender, .creates = true},
    {"PUT",    "/admin/chores/:name",  MAY_HANDLE_FILES, .body = BODY_JSON, .work = care_note_chore, .write = care_record_backup, .fields = "running problem"},
    {"GET",    "/admin/backup/database", MAY_HANDLE_FILES, .read = backup_send_database},
    {"GET",    "/admin/backup/files/*",  MAY_HANDLE_FILES, .read = backup_send_file, .is_quiet = true, .query = "size"},
    {"GET",    "/admin/backup/places",   MAY_HANDLE_FILES, .read = backup_list_places},
    {"PUT",    "/admin/backup/places",   MAY_HANDLE_FILES, .body = BODY_JSON, .write = backup_add_place, .fields = "path mountPoint"},

    {"POST",   "/admin/restores/:name/photos/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .read = restore_read_comparison, .work = restore_send_comparison, .is_quiet = true, .fields = "parentId versions"},
    {"PUT",    "/admin/restores/:name/photos/:id/file", MAY_HANDLE_FILES, .admit = restore_admit_file, .body = BODY_FILE, .read = upload_read, .work = upload_check, .write = restore_store_file, .takes_uploads = true, .query = "number sha256 filename modifiedAt createdAt parentId sender repair"},
    {"PATCH",  "/admin/restores/:name/photos/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .write = restore_store_details, .is_quiet = true, .fields = "snapshotId caption takenAt favourite trashed albumIds"},
    {"PUT",    "/admin/restores/:name/albums/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .write = restore_store_album, .fields = "title coverId members photoIds refill dryRun"},

    {"GET",    "/admin/imports/:name",                MAY_HANDLE_FILES, .read = import_greet},
    {"GET",    "/admin/imports/:name/files",          MAY_HANDLE_FILES, .read = import_look_up, .is_quiet = true, .query = "path stamp"},
    {"PUT",    "/admin/imports/:name/files",          MAY_HANDLE_FILES, .admit = import_admit, .body = BODY_FILE, .read = upload_read_arrival, .work = upload_check_arrival, .write = import_commit, .takes_uploads = true, .query = "path stamp modifiedAt filename restorePurged"},
    {"GET",    "/admin/imports/:name/photos/:id",     MAY_HANDLE_FILES, .begin = import_begin_wait, .read = import_show, .is_quiet = true, .query = "wait"},
    {"PATCH",  "/admin/imports/:name/photos/:id",     MAY_HANDLE_FILES, .body = BODY_JSON, .write = import_describe, .is_quiet = true, .fields = "caption takenAt isInstant favourite albums"},
    {"GET",    "/admin/imports/:name/hashes/:sha256", MAY_HANDLE_FILES, .read = import_find_hash, .work = import_rehash, .is_quiet = true},
    {"GET",    "/admin/exports/:name",                MAY_HANDLE_FILES, .read = export_count},
    {"GET",    "/admin/exports/:name/photos",         MAY_HANDLE_FILES, .read = export_list, .is_quiet = true, .query = PAGING},
    {"GET",    "/admin/exports/:name/photos/:id/original", MAY_HANDLE_FILES, .read = export_send, .is_quiet = true, .query = "version"},

    {"POST",   "/admin/pause",         MAY_ADMINISTER, .body = BODY_JSON, .write = flow_pause, .fields = "name reason"},
    {"POST",   "/admin/resume",        MAY_ADMINISTER, .body = BODY_JSON, .write = flow_resume, .fields = "name reason"},
    {"GET",    "/admin/drain",         MAY_ADMINISTER, .begin = health_copy, .read = flow_await_drain, .query = "wait"},
    {"GET",    "/admin/webhooks",      MAY_ADMINISTER, .read = webhook_list},
    {"POST",   "/admin/webhooks",      MAY_ADMINISTER, .body = BODY_JSON, .write = webhook_create, .creates = true, .fields = "url events"},
    {"DELETE", "/admin/webhooks/:id",  MAY_ADMINISTER, .write = webhook_delete},
    {"POST",   "/admin/webhooks/:id/test", MAY_ADMINISTER, .read = webhook_plan_trial, .call = trial_send},
    {"POST",   "/admin/alerts/test",   MAY_ADMINISTER, .read = alert_plan_trial, .call = trial_send},
    {0},
};
/* clang-format on */
