#include "api/dav/dav.h"
#include "api/handlers.h"

#define UPLOAD_STEPS \
    .body = BODY_FILE, .read = handle_upload_read, .work = handle_upload_check, \
    .write = handle_upload_commit, .creates = true, .takes_uploads = true
#define TUS_PART_STEPS \
    .begin = handle_tus_check_version, .body = BODY_FILE, .read = handle_tus_read, \
    .work = handle_tus_check, .takes_uploads = true
#define LENIENT .ignores_unknown_input = true
#define PAGE_TRAITS .is_quiet = true, LENIENT
#define THUMBNAIL_TRAITS .is_quiet = true, .is_free = true, .is_cached = true, LENIENT
#define RECONCILE_STEPS \
    .read = handle_reconcile_read, .work = handle_reconcile_check, .write = handle_reconcile_write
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
    {"GET",    "/thumbs/:id/:file",    MAY_READ,       .read = handle_download_thumbnail, THUMBNAIL_TRAITS},
    {"GET",    "/s/:token/thumbs/:id/:file", MAY_VISIT_LINK, .read = handle_download_thumbnail, THUMBNAIL_TRAITS},
    {"GET",    "/cdn/:id/:file",       ANYONE,         .begin = handle_cdn_check_secret, .read = handle_cdn_thumbnail, THUMBNAIL_TRAITS},

    {"GET",    "/",                    ANYONE,         .begin = handle_page_index, PAGE_TRAITS},
    {"GET",    "/admin",               ANYONE,         .begin = handle_page_index, PAGE_TRAITS},
    {"GET",    "/setup",               ANYONE,         .begin = handle_page_index, PAGE_TRAITS},
    {"GET",    "/app/*",               ANYONE,         .begin = handle_page_index, PAGE_TRAITS},
    {"GET",    "/assets/*",            ANYONE,         .begin = handle_page_asset, PAGE_TRAITS},
    {"GET",    "/healthz",             ANYONE,         .begin = handle_health_alive, .is_quiet = true, LENIENT},
    {"GET",    "/readyz",              ANYONE,         .begin = handle_health_snapshot, .read = handle_health_ready, .is_quiet = true, .is_free = true, LENIENT},
    {"GET",    "/metrics",             MAY_SEE_METRICS, .begin = handle_health_snapshot, .read = handle_metrics_scrape, .is_quiet = true},
    {"GET",    "/openapi.json",        ANYONE,         .begin = handle_page_openapi, PAGE_TRAITS},

    {"POST",   "/setup",               ANYONE,         .begin = handle_health_snapshot, PASSWORD_STEPS(handle_setup_check, handle_setup_hash, handle_setup_create), .fields = "token username password"},
    {"POST",   "/session",             ANYONE,         .begin = handle_health_snapshot, PASSWORD_STEPS(handle_login_find, handle_login_verify, handle_login_open), .fields = "username password"},
    {"GET",    "/session",             ANYONE,         .begin = handle_health_snapshot, .read = handle_session_show},
    {"DELETE", "/session",             ANYONE,         .write = handle_session_close},
    {"GET",    "/account",             MAY_READ,       .read = handle_account_show},
    {"POST",   "/account/password",    MAY_MANAGE_OWN_TOKENS, PASSWORD_STEPS(handle_password_change_parse, handle_password_change_hash, handle_password_change_store), .fields = "currentPassword newPassword"},
    {"GET",    "/sessions",            MAY_MANAGE_OWN_TOKENS, .read = handle_session_list},
    {"DELETE", "/sessions",            MAY_MANAGE_OWN_TOKENS, .write = handle_session_end_others},
    {"DELETE", "/sessions/:id",        MAY_MANAGE_OWN_TOKENS, .write = handle_session_end},
    {"GET",    "/members",             MAY_READ,       .read = handle_member_list, .query = PAGING},

    {"POST",   "/photos",              MAY_UPLOAD,     .admit = handle_upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt"},
    {"PUT",    "/photos/upload/*",     MAY_UPLOAD,     .admit = handle_upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt"},
    {"GET",    "/photos",              MAY_SEE_STATUS, .read = handle_photo_list, .is_quiet = true, .query = PHOTO_FILTERS " ids skip " PAGING},
    {"GET",    "/months",              MAY_READ,       .read = handle_month_list, .is_quiet = true, .query = PHOTO_FILTERS},
    {"POST",   "/photos/batch",        MAY_EDIT,       .body = BODY_JSON, .write = handle_photo_batch, .fields = "action photoIds onlyTrashed"},
    {"GET",    "/photos/:id",          MAY_SEE_STATUS, .read = handle_photo_show, .query = "wait"},
    {"PATCH",  "/photos/:id",          MAY_EDIT,       .body = BODY_JSON, .write = handle_photo_update, .fields = "caption takenAt favourite"},
    {"DELETE", "/photos/:id",          MAY_EDIT,       .write = handle_photo_delete, .query = "permanent"},
    {"POST",   "/photos/:id/restore",  MAY_EDIT,       .write = handle_photo_restore},
    {"POST",   "/photos/:id/retry",    MAY_EDIT,       .write = handle_photo_retry},
    {"POST",   "/photos/:id/detach",   MAY_EDIT,       .write = handle_photo_detach},
    {"GET",    "/photos/:id/original", MAY_READ,       .read = handle_download_original, .query = "version download"},
    {"GET",    "/photos/:id/versions", MAY_READ,       .read = handle_version_list},
    {"GET",    "/photos/:id/history",  MAY_READ,       .read = handle_history_for_owner},
    {"DELETE", "/photos/:id/versions/:number", MAY_EDIT, .write = handle_version_delete},
    {"DELETE", "/trash",               MAY_EDIT,       .write = handle_trash_delete},

    {"GET",    "/albums",                   MAY_READ, .read = handle_album_list, .query = "photo " PAGING},
    {"POST",   "/albums",                   MAY_EDIT, .body = BODY_JSON, .write = handle_album_create, .creates = true, .fields = "title photoIds"},
    {"GET",    "/albums/:id",               MAY_READ, .read = handle_album_show},
    {"PATCH",  "/albums/:id",               MAY_EDIT, .body = BODY_JSON, .write = handle_album_update, .fields = "title coverPhotoId"},
    {"DELETE", "/albums/:id",               MAY_EDIT, .write = handle_album_delete},
    {"POST",   "/albums/:id/photos",        MAY_EDIT, .body = BODY_JSON, .write = handle_album_add_photos, .fields = "photoIds"},
    {"POST",   "/albums/:id/photos/remove", MAY_EDIT, .body = BODY_JSON, .write = handle_album_remove_photos, .fields = "photoIds"},
    {"PUT",    "/albums/:id/members/:name", MAY_EDIT, .body = BODY_JSON, .write = handle_album_set_member, .fields = "role"},
    {"DELETE", "/albums/:id/members/:name", MAY_EDIT, .write = handle_album_remove_member},

    /* A link may take uploads, so even reading one takes more than a token of scope read. */
    {"GET",    "/shares",            MAY_EDIT, .read = handle_share_list, .query = "albumId photoId " PAGING},
    {"POST",   "/shares",            MAY_EDIT, PASSWORD_STEPS(handle_share_parse, handle_share_hash, handle_share_create), .creates = true, .fields = SHARE_FIELDS},
    {"GET",    "/shares/:id",        MAY_EDIT, .read = handle_share_show},
    {"GET",    "/shares/:id/qr.svg", MAY_EDIT, .read = handle_share_qr, LENIENT},
    {"DELETE", "/shares/:id",        MAY_EDIT, .write = handle_share_revoke},

    {"GET",     "/s/:token",                     ANYONE,         .read = handle_link_page, LENIENT},
    {"GET",     "/s/:token/info",                MAY_OPEN_LINK,  .read = handle_link_info},
    {"POST",    "/s/:token/unlock",              ANYONE,         PASSWORD_STEPS(handle_unlock_parse, handle_unlock_verify, NULL), .fields = "password"},
    {"GET",     "/s/:token/months",              MAY_VISIT_LINK, .read = handle_month_list, .is_quiet = true, .query = "from to"},
    {"GET",     "/s/:token/photos",              MAY_VISIT_LINK, .read = handle_photo_list, .is_quiet = true, .query = "from to skip " PAGING},
    {"GET",     "/s/:token/photos/:id",          MAY_VISIT_LINK, .read = handle_photo_show, .query = "wait"},
    {"GET",     "/s/:token/photos/:id/original", MAY_VISIT_LINK, .read = handle_download_original, LENIENT},
    {"POST",    "/s/:token/guest",               MAY_VISIT_LINK, .body = BODY_JSON, .write = handle_guest_create, .fields = "name"},
    {"GET",     "/s/:token/uploads",             MAY_BE_GUEST,   .read = handle_guest_upload_list, .is_quiet = true, .query = "ids " PAGING},
    {"POST",    "/s/:token/photos",              MAY_BE_GUEST,   .admit = handle_upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt"},
    {"PUT",     "/s/:token/photos/upload/*",     MAY_BE_GUEST,   .admit = handle_upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt"},
    {"OPTIONS", "/s/:token/tus",                 ANYONE,         .begin = handle_tus_options, LENIENT},
    {"OPTIONS", "/s/:token/tus/:id",             ANYONE,         .begin = handle_tus_options, LENIENT},
    {"POST",    "/s/:token/tus",                 MAY_BE_GUEST,   TUS_PART_STEPS, .admit = handle_tus_admit_creation, .write = handle_tus_create, .creates = true},
    {"PATCH",   "/s/:token/tus/:id",             MAY_BE_GUEST,   TUS_PART_STEPS, .admit = handle_tus_admit_part, .write = handle_tus_append},
    {"HEAD",    "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = handle_tus_check_version, .admit = handle_tus_admit_head, .read = handle_tus_head},
    {"DELETE",  "/s/:token/tus/:id",             MAY_BE_GUEST,   .begin = handle_tus_check_version, .admit = handle_reservation_take_over, .write = handle_tus_terminate},

    {"POST",   "/uploads",              MAY_UPLOAD,     .body = BODY_JSON, .read = handle_reservation_parse, .write = handle_reservation_create, .creates = true, .refresh = handle_reservation_refresh, .takes_uploads = true, .fields = "filename size contentType sha256 modifiedAt commit replaces"},
    {"GET",    "/uploads/:id",          MAY_SEE_STATUS, .read = handle_reservation_show},
    {"DELETE", "/uploads/:id",          MAY_UPLOAD,     .admit = handle_reservation_take_over, .write = handle_reservation_cancel},
    {"PUT",    "/uploads/:id/bytes",    ANYONE,         .admit = handle_signed_put_admit, .body = BODY_FILE, .read = handle_signed_put_compare, .write = handle_signed_put_record, .takes_uploads = true, .query = "expires signature"},
    {"POST",   "/uploads/:id/finalize", MAY_UPLOAD,     .body = BODY_JSON, .read = handle_finalize_read, .work = handle_upload_check, .write = handle_finalize_commit, .fields = "sha256"},

    {"OPTIONS", "/tus",     ANYONE,     .begin = handle_tus_options, LENIENT},
    {"OPTIONS", "/tus/:id", ANYONE,     .begin = handle_tus_options, LENIENT},
    {"POST",    "/tus",     MAY_UPLOAD, TUS_PART_STEPS, .admit = handle_tus_admit_creation, .write = handle_tus_create, .creates = true},
    {"PATCH",   "/tus/:id", MAY_UPLOAD, TUS_PART_STEPS, .admit = handle_tus_admit_part, .write = handle_tus_append},
    {"HEAD",    "/tus/:id", MAY_UPLOAD, .begin = handle_tus_check_version, .admit = handle_tus_admit_head, .read = handle_tus_head},
    {"DELETE",  "/tus/:id", MAY_UPLOAD, .begin = handle_tus_check_version, .admit = handle_reservation_take_over, .write = handle_tus_terminate},

    {"POST",   "/zips",                     MAY_READ,       .body = BODY_JSON, .read = handle_zip_choose, .write = handle_zip_create, .creates = true, .fields = "photoIds albumId"},
    {"POST",   "/zips/:id/photos",          MAY_READ,       .body = BODY_JSON, .read = handle_zip_choose, .write = handle_zip_extend, .fields = "photoIds albumId"},
    {"GET",    "/zips/:id",                 MAY_READ,       .read = handle_zip_find_file, .work = handle_zip_add_piece},
    {"POST",   "/s/:token/zips",            MAY_VISIT_LINK, .body = BODY_JSON, .read = handle_zip_choose, .write = handle_zip_create, .fields = "photoIds albumId"},
    {"POST",   "/s/:token/zips/:id/photos", MAY_VISIT_LINK, .body = BODY_JSON, .read = handle_zip_choose, .write = handle_zip_extend, .fields = "photoIds albumId"},
    {"GET",    "/s/:token/zips/:id",        MAY_VISIT_LINK, .read = handle_zip_find_file, .work = handle_zip_add_piece, LENIENT},

    {"OPTIONS",   "/dav",   ANYONE,         .begin = handle_dav_options, LENIENT},
    {"OPTIONS",   "/dav/*", ANYONE,         .begin = handle_dav_options, LENIENT},
    {"PROPFIND",  "/dav",   MAY_SEE_STATUS, .body = BODY_TEXT, .read = handle_dav_list, .work = handle_dav_list_hash, .is_quiet = true, LENIENT},
    {"PROPFIND",  "/dav/*", MAY_SEE_STATUS, .body = BODY_TEXT, .read = handle_dav_list, .work = handle_dav_list_hash, .is_quiet = true, LENIENT},
    {"GET",       "/dav",   MAY_SEE_STATUS, .read = handle_dav_get, LENIENT},
    {"GET",       "/dav/*", MAY_SEE_STATUS, .read = handle_dav_get, LENIENT},
    {"PUT",       "/dav/*", MAY_UPLOAD,     .admit = handle_dav_admit_put, .body = BODY_FILE, .read = handle_path_upload_read, .work = handle_path_upload_check, .write = handle_dav_commit_put, .takes_uploads = true, LENIENT},
    {"PROPPATCH", "/dav/*", MAY_UPLOAD,     .body = BODY_TEXT, .write = handle_dav_patch, LENIENT},
    {"MKCOL",     "/dav/*", MAY_UPLOAD,     .write = handle_dav_make_folder, LENIENT},
    {"MOVE",      "/dav/*", MAY_UPLOAD,     .write = handle_dav_move, LENIENT},
    {"DELETE",    "/dav/*", MAY_UPLOAD,     .write = handle_dav_delete, LENIENT},
    {"LOCK",      "/dav/*", MAY_UPLOAD,     .body = BODY_TEXT, .write = handle_dav_lock, LENIENT},
    {"UNLOCK",    "/dav/*", MAY_UPLOAD,     .read = handle_dav_unlock, LENIENT},

    {"GET",    "/events",              MAY_READ,       .read = handle_event_list, .query = "account after wait notifications " PAGING},
    {"GET",    "/notifications",       MAY_READ,       .read = handle_notification_list, .query = PAGING},
    {"POST",   "/notifications/read",  MAY_EDIT,       .body = BODY_JSON, .write = handle_notification_mark_read, .fields = "upTo"},
    {"GET",    "/issues",              MAY_READ,       .read = handle_issue_list, .query = "status " PAGING},
    {"POST",   "/issues",              MAY_EDIT,       .body = BODY_JSON, .write = handle_issue_create, .creates = true, .fields = "title description photoId"},
    {"GET",    "/issues/:id",          MAY_READ,       .read = handle_issue_show},
    {"PATCH",  "/issues/:id",          MAY_EDIT,       .body = BODY_JSON, .write = handle_issue_update, .fields = "status"},

    {"GET",    "/tokens",              MAY_MANAGE_OWN_TOKENS, .read = handle_token_list, .query = PAGING},
    {"POST",   "/tokens",              MAY_MANAGE_OWN_TOKENS, .body = BODY_JSON, .write = handle_token_create, .creates = true, .fields = "scope name"},
    {"DELETE", "/tokens/:id",          MAY_MANAGE_OWN_TOKENS, .write = handle_token_revoke},
    {"GET",    "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .read = handle_token_list, .query = "username " PAGING},
    {"POST",   "/admin/tokens",        MAY_MANAGE_ALL_TOKENS, .body = BODY_JSON, .write = handle_token_create, .creates = true, .fields = "username scope name"},
    {"DELETE", "/admin/tokens/:id",    MAY_MANAGE_ALL_TOKENS, .write = handle_token_revoke},

    {"GET",    "/admin/users",         MAY_ADMINISTER, .read = handle_user_list, .query = PAGING},
    {"POST",   "/admin/users",         MAY_ADMINISTER, PASSWORD_STEPS(handle_user_parse, handle_user_hash, handle_user_create), .creates = true, .fields = "username password admin"},
    {"PATCH",  "/admin/users/:name",   MAY_ADMINISTER, PASSWORD_STEPS(handle_user_parse, handle_user_hash, handle_user_update), .fields = "password admin disabled quotaBytes"},
    {"DELETE", "/admin/users/:name",   MAY_ADMINISTER, .read = handle_user_parse_removal, .write = handle_user_delete, .query = "deletePhotos giveTo"},
    {"GET",    "/admin/users/:name/removal", MAY_ADMINISTER, .read = handle_user_preview_removal},

    {"GET",    "/admin/status",        MAY_ADMINISTER, .begin = handle_health_snapshot, .read = handle_health_status, .is_quiet = true},
    {"GET",    "/admin/audit",         MAY_ADMINISTER, .read = handle_admin_audit, .query = PAGING},
    {"GET",    "/admin/watched",       MAY_ADMINISTER, .read = handle_watched_show},
    {"GET",    "/admin/migrations",    MAY_ADMINISTER, .read = handle_admin_migrations},
    {"GET",    "/admin/dlq",           MAY_ADMINISTER, .read = handle_dlq_list, .query = "class " PAGING},
    {"POST",   "/admin/dlq/replay",    MAY_ADMINISTER, .body = BODY_JSON, .write = handle_dlq_replay, .fields = DEAD_LETTER_FIELDS},
    {"POST",   "/admin/dlq/discard",   MAY_ADMINISTER, .body = BODY_JSON, .write = handle_dlq_discard, .fields = DEAD_LETTER_FIELDS},
    {"GET",    "/admin/dlq/:id",       MAY_ADMINISTER, .read = handle_dlq_show},

    {"GET",    "/admin/photos/:id/history", MAY_ADMINISTER, .read = handle_history_for_admin},
    {"PUT",    "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = handle_photo_hold, .fields = "reason"},
    {"DELETE", "/admin/photos/:id/hold", MAY_ADMINISTER, .body = BODY_JSON, .write = handle_photo_unhold, .fields = "reason"},
    {"POST",   "/admin/signals",       MAY_ADMINISTER, .body = BODY_JSON, .write = handle_signal_receive, .creates = true, .fields = "eventId eventType key"},
    {"POST",   "/admin/reconcile",     MAY_ADMINISTER, .begin = handle_reconcile_begin, RECONCILE_STEPS, .query = "acceptLoss cursor"},
    {"POST",   "/admin/fsck",          MAY_ADMINISTER, .begin = handle_fsck_begin, RECONCILE_STEPS, .query = "repair cursor"},
    {"POST",   "/admin/rescan",        MAY_ADMINISTER, .begin = handle_health_snapshot, .write = handle_rescan_begin, .creates = true},
    {"GET",    "/admin/rescan",        MAY_ADMINISTER, .begin = handle_health_snapshot, .read = handle_rescan_show, .query = "wait"},
    {"POST",   "/admin/photos/:id/release", MAY_ADMINISTER, .body = BODY_JSON, .write = handle_photo_release, .fields = "reason"},
    {"POST",   "/admin/rerender",      MAY_ADMINISTER, .write = handle_rerender, .creates = true},
    {"PUT",    "/admin/chores/:name",  MAY_HANDLE_FILES, .body = BODY_JSON, .work = handle_maintenance_run_note, .write = handle_maintenance_run_record, .fields = "running problem"},
    {"GET",    "/admin/backup/database", MAY_HANDLE_FILES, .read = handle_backup_send_database},
    {"GET",    "/admin/backup/files/*",  MAY_HANDLE_FILES, .read = handle_backup_send_file, .is_quiet = true, .query = "size"},
    {"GET",    "/admin/backup/places",   MAY_HANDLE_FILES, .read = handle_backup_list_places},
    {"PUT",    "/admin/backup/places",   MAY_HANDLE_FILES, .body = BODY_JSON, .write = handle_backup_add_place, .fields = "path mountPoint"},

    {"POST",   "/admin/restores/:name/photos/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .read = handle_restore_read_comparison, .work = handle_restore_send_comparison, .is_quiet = true, .fields = "parentId versions"},
    {"PUT",    "/admin/restores/:name/photos/:id/file", MAY_HANDLE_FILES, .admit = handle_restore_admit_file, .body = BODY_FILE, .read = handle_upload_read, .work = handle_upload_check, .write = handle_restore_store_file, .takes_uploads = true, .query = "number sha256 filename modifiedAt createdAt parentId sender repair"},
    {"PATCH",  "/admin/restores/:name/photos/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .write = handle_restore_store_details, .is_quiet = true, .fields = "snapshotId caption takenAt favourite trashed albumIds"},
    {"PUT",    "/admin/restores/:name/albums/:id",      MAY_HANDLE_FILES, .body = BODY_JSON, .write = handle_restore_store_album, .fields = "title coverId members photoIds refill dryRun"},

    {"GET",    "/admin/imports/:name",                MAY_HANDLE_FILES, .read = handle_import_check_account},
    {"GET",    "/admin/imports/:name/files",          MAY_HANDLE_FILES, .read = handle_import_look_up, .is_quiet = true, .query = "path stamp"},
    {"PUT",    "/admin/imports/:name/files",          MAY_HANDLE_FILES, .admit = handle_import_admit, .body = BODY_FILE, .read = handle_path_upload_read, .work = handle_path_upload_check, .write = handle_import_commit, .takes_uploads = true, .query = "path stamp modifiedAt filename restorePurged"},
    {"GET",    "/admin/imports/:name/photos/:id",     MAY_HANDLE_FILES, .begin = handle_import_begin_wait, .read = handle_import_show, .is_quiet = true, .query = "wait"},
    {"PATCH",  "/admin/imports/:name/photos/:id",     MAY_HANDLE_FILES, .body = BODY_JSON, .write = handle_import_metadata, .is_quiet = true, .fields = "caption takenAt isInstant favourite albums"},
    {"GET",    "/admin/imports/:name/hashes/:sha256", MAY_HANDLE_FILES, .read = handle_import_find_hash, .work = handle_import_rehash, .is_quiet = true},
    {"GET",    "/admin/exports/:name",                MAY_HANDLE_FILES, .read = handle_export_count},
    {"GET",    "/admin/exports/:name/photos",         MAY_HANDLE_FILES, .read = handle_export_list, .is_quiet = true, .query = PAGING},
    {"GET",    "/admin/exports/:name/photos/:id/original", MAY_HANDLE_FILES, .read = handle_export_send, .is_quiet = true, .query = "version"},

    {"POST",   "/admin/pause",         MAY_ADMINISTER, .body = BODY_JSON, .write = handle_pause, .fields = "name reason"},
    {"POST",   "/admin/resume",        MAY_ADMINISTER, .body = BODY_JSON, .write = handle_resume, .fields = "name reason"},
    {"GET",    "/admin/drain",         MAY_ADMINISTER, .begin = handle_health_snapshot, .read = handle_drain, .query = "wait"},
    {"GET",    "/admin/webhooks",      MAY_ADMINISTER, .read = handle_webhook_list},
    {"POST",   "/admin/webhooks",      MAY_ADMINISTER, .body = BODY_JSON, .write = handle_webhook_create, .creates = true, .fields = "url events"},
    {"DELETE", "/admin/webhooks/:id",  MAY_ADMINISTER, .write = handle_webhook_delete},
    {"POST",   "/admin/webhooks/:id/test", MAY_ADMINISTER, .read = handle_webhook_test, .call = handle_test_delivery_send},
    {"POST",   "/admin/alerts/test",   MAY_ADMINISTER, .read = handle_alert_test, .call = handle_test_delivery_send},
    {0},
};
/* clang-format on */
