/* Every route of the server. A row gives the method, the path and the permission that it needs,
 * then its traits, its steps, and the input that it takes. api/core/request.h explains each field.
 * Nothing else in the server decides anything by the spelling of a path. */
#include "api/handlers.h"

/* Traits */
#define CREATES .creates = true
#define FREE .is_free = true
#define LENIENT .ignores_unknown_input = true
#define LINK .has_link_token = true
#define ORIGINAL .serves = SERVES_ORIGINALS
#define QUIET .is_quiet = true
#define TUS .allows_method_override = true
#define UPLOAD .takes_uploads = true
#define USER .has_user_name = true
#define DAV .takes_basic_auth = true, LENIENT
#define PAGE QUIET, LENIENT
#define THUMBNAIL \
    .serves = SERVES_THUMBNAILS, .is_cached = true, .call = handle_preview_send, QUIET, FREE, \
    LENIENT

/* Steps that several routes share */
#define UPLOAD_STEPS \
    .body = BODY_FILE, .read = handle_upload_read, .work = handle_upload_check, \
    .write = handle_upload_commit, CREATES, UPLOAD
#define PREVIEW_STEPS \
    .read = handle_preview_find, .work = handle_preview_open, .call = handle_preview_send
#define TUS_PART_STEPS \
    .begin = handle_tus_check_version, .body = BODY_FILE, .read = handle_tus_read, \
    .work = handle_tus_check, UPLOAD
#define RECONCILE_STEPS \
    .read = handle_reconcile_read, .work = handle_reconcile_check, .write = handle_reconcile_write
#define PASSWORD_STEPS(find, hash, store) \
    .read = (find), .work = (hash), .write = (store), .hashes_passwords = true

/* The WebDAV tree, which is served at two addresses. */
/* clang-format off */
#define DAV_LIST_STEPS .read = handle_dav_list, .work = handle_dav_list_hash, .body = BODY_TEXT
#define DAV_FILE_STEPS \
    .body = BODY_FILE, .read = handle_path_upload_read, .work = handle_path_upload_check, UPLOAD
#define DAV_TREE(root, ...) \
    {"PROPFIND", root, MAY_SEE_STATUS, QUIET, __VA_ARGS__, DAV_LIST_STEPS}, \
    {"PROPFIND", root "/*", MAY_SEE_STATUS, QUIET, __VA_ARGS__, DAV_LIST_STEPS}, \
    {"GET", root, MAY_SEE_STATUS, __VA_ARGS__, .read = handle_dav_get}, \
    {"GET", root "/*", MAY_SEE_STATUS, __VA_ARGS__, .read = handle_dav_get}, \
    {"PUT", root "/*", MAY_UPLOAD, __VA_ARGS__, \
        .admit = handle_dav_admit_put, DAV_FILE_STEPS, .write = handle_dav_commit_put}, \
    {"PROPPATCH", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_patch, .body = BODY_TEXT}, \
    {"MKCOL", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_make_folder}, \
    {"COPY", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_copy}, \
    {"MOVE", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_move}, \
    {"DELETE", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_delete}, \
    {"LOCK", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_lock, .body = BODY_TEXT}, \
    {"UNLOCK", root "/*", MAY_UPLOAD, __VA_ARGS__, .write = handle_dav_unlock}
/* clang-format on */

/* Input */
#define JSON(names) .body = BODY_JSON, .fields = (names)
#define PAGING "limit cursor"
#define PHOTO_FILTERS \
    "q album owner kind screenshot document status favourite trash archived tag person rating " \
    "town bbox from to undated onThisDay sha256 changedSince"
#define ANNOTATION_FIELDS "title caption tags people rating archived place rotation"
#define DEAD_LETTER_FIELDS "ids class all limit dryRun reason"
#define SHARE_TERMS \
    "title expiresAt password allowView allowDownload allowLocation allowUpload maxFiles maxBytes"

/* clang-format off */
const struct route routes[] = {
    /* Thumbnails come first, because rows are tried in order and these are asked for most. */
    {"GET", "/thumbs/:id/:file", MAY_READ, THUMBNAIL, .read = handle_download_thumbnail},
    {"GET", "/s/:token/thumbs/:id/:file", MAY_VISIT_LINK, THUMBNAIL, LINK,
        .read = handle_download_thumbnail},
    {"GET", "/cdn/:id/:file", ANYONE, THUMBNAIL,
        .begin = handle_cdn_check_secret, .read = handle_cdn_thumbnail},

    /* The page, and what monitors ask for */
    {"GET", "/", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/admin", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/setup", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/invitation", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/oidc/callback", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/app/*", ANYONE, PAGE, .begin = handle_page_index},
    {"GET", "/assets/*", ANYONE, PAGE, .begin = handle_page_asset},
    {"GET", "/manifest.webmanifest", ANYONE, PAGE, .begin = handle_page_manifest},
    {"GET", "/service-worker.js", ANYONE, PAGE, .begin = handle_page_service_worker},
    {"GET", "/healthz", ANYONE, QUIET, LENIENT, .begin = handle_health_alive},
    {"GET", "/readyz", ANYONE, QUIET, FREE, LENIENT,
        .begin = handle_health_snapshot, .read = handle_health_ready},
    {"GET", "/metrics", MAY_SEE_METRICS, QUIET,
        .begin = handle_health_snapshot, .read = handle_metrics_scrape},
    {"GET", "/openapi.json", ANYONE, PAGE, .begin = handle_page_openapi},

    /* Signing in, and the caller's own account */
    {"POST", "/setup", ANYONE,
        .begin = handle_health_snapshot,
        PASSWORD_STEPS(handle_setup_check, handle_setup_hash, handle_setup_create),
        JSON("token username password")},
    {"POST", "/session", ANYONE,
        .begin = handle_health_snapshot,
        PASSWORD_STEPS(handle_login_find, handle_login_verify, handle_login_open),
        JSON("username password code")},
    {"GET", "/session", ANYONE, .begin = handle_health_snapshot, .read = handle_session_show},
    {"DELETE", "/session", ANYONE, .write = handle_session_close},
    {"POST", "/invitations/check", ANYONE, .read = handle_invitation_check, JSON("token")},
    {"POST", "/invitations/accept", ANYONE,
        .begin = handle_health_snapshot,
        PASSWORD_STEPS(handle_invitation_parse, handle_invitation_hash, handle_invitation_accept),
        JSON("token username password")},
    {"POST", "/oidc/start", ANYONE,
        .read = handle_oidc_parse_start, .call = handle_oidc_call, .write = handle_oidc_start},
    {"POST", "/oidc/finish", ANYONE,
        .begin = handle_health_snapshot, .read = handle_oidc_parse_finish,
        .call = handle_oidc_call, .write = handle_oidc_finish,
        JSON("authorizationCode state invitation username")},
    {"POST", "/oidc/second-factor", ANYONE,
        .begin = handle_health_snapshot, .write = handle_oidc_second_factor, JSON("code")},
    {"GET", "/account", MAY_READ, .read = handle_account_show},
    {"PATCH", "/account", MAY_EDIT, .write = handle_account_update, JSON("timeZone")},
    {"POST", "/account/password", MAY_MANAGE_OWN_TOKENS,
        PASSWORD_STEPS(handle_password_change_parse, handle_password_change_hash,
                       handle_password_change_store),
        JSON("currentPassword newPassword")},
    {"GET", "/account/sign-in", MAY_MANAGE_OWN_TOKENS, .read = handle_account_show_sign_in},
    {"POST", "/account/totp", MAY_MANAGE_OWN_TOKENS,
        PASSWORD_STEPS(handle_password_proof_parse, handle_password_proof_verify, handle_totp_begin),
        JSON("password")},
    {"POST", "/account/totp/confirm", MAY_MANAGE_OWN_TOKENS,
        .write = handle_totp_confirm, JSON("code")},
    {"DELETE", "/account/totp", MAY_MANAGE_OWN_TOKENS,
        PASSWORD_STEPS(handle_password_proof_parse, handle_password_proof_verify, handle_totp_remove),
        JSON("password code")},
    {"POST", "/account/oidc", MAY_MANAGE_OWN_TOKENS,
        PASSWORD_STEPS(handle_oidc_parse_link, handle_password_proof_verify, handle_oidc_link),
        .call = handle_oidc_call, JSON("password")},
    {"DELETE", "/account/oidc", MAY_MANAGE_OWN_TOKENS, .write = handle_oidc_unlink},
    {"GET", "/sessions", MAY_MANAGE_OWN_TOKENS, .read = handle_session_list},
    {"DELETE", "/sessions", MAY_MANAGE_OWN_TOKENS, .write = handle_session_end_others},
    {"DELETE", "/sessions/:id", MAY_MANAGE_OWN_TOKENS, .write = handle_session_end},
    {"GET", "/account/partners", MAY_READ, .read = handle_partner_list},
    {"PUT", "/account/partners/:name", MAY_EDIT, .write = handle_partner_add},
    {"PATCH", "/account/partners/:name", MAY_EDIT,
        .write = handle_partner_update, JSON("inTimeline")},
    {"DELETE", "/account/partners/:name", MAY_EDIT, .write = handle_partner_remove},
    {"GET", "/members", MAY_READ, .read = handle_member_list, .query = PAGING},

    /* Photos */
    {"POST", "/photos", MAY_UPLOAD,
        .admit = handle_upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt path"},
    {"PUT", "/photos/upload/*", MAY_UPLOAD,
        .admit = handle_upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt path"},
    {"GET", "/photos", MAY_SEE_STATUS, QUIET,
        .read = handle_photo_list, .query = PHOTO_FILTERS " order ids skip " PAGING},
    {"GET", "/months", MAY_READ, QUIET, .read = handle_month_list, .query = PHOTO_FILTERS " order"},
    {"GET", "/tags", MAY_READ, QUIET, .read = handle_tag_list, .query = PHOTO_FILTERS " " PAGING},
    {"GET", "/people", MAY_READ, QUIET,
        .read = handle_person_list, .query = PHOTO_FILTERS " " PAGING},
    {"GET", "/towns", MAY_READ, QUIET, .read = handle_town_list, .query = PHOTO_FILTERS " " PAGING},
    {"GET", "/suggestions", MAY_READ, QUIET, .read = handle_suggestion_list, .query = PHOTO_FILTERS},
    {"GET", "/places", MAY_READ, QUIET, .read = handle_place_list, .query = PHOTO_FILTERS " zoom"},
    {"GET", "/gazetteer", MAY_READ, QUIET,
        .read = handle_gazetteer_search, .query = "q bbox at limit"},
    {"GET", "/map", MAY_READ, QUIET, .read = handle_map_show},
    {"POST", "/photos/batch", MAY_EDIT, CREATES,
        .write = handle_photo_batch, JSON("action photoIds onlyTrashed set each")},
    {"GET", "/photos/:id", MAY_SEE_STATUS, .read = handle_photo_show, .query = "wait"},
    {"PATCH", "/photos/:id", MAY_EDIT,
        .write = handle_photo_update, JSON(ANNOTATION_FIELDS " takenAt favourite")},
    {"DELETE", "/photos/:id", MAY_EDIT, .write = handle_photo_delete, .query = "permanent"},
    {"POST", "/photos/:id/restore", MAY_EDIT, .write = handle_photo_restore},
    {"POST", "/photos/:id/retry", MAY_EDIT, .write = handle_photo_retry},
    {"POST", "/photos/:id/detach", MAY_EDIT, .write = handle_photo_detach},
    {"GET", "/photos/:id/original", MAY_READ, ORIGINAL,
        .read = handle_download_original, .query = "version download"},
    {"GET", "/photos/:id/playback", MAY_READ, ORIGINAL, .read = handle_playback_send},
    {"POST", "/photos/:id/playback", MAY_READ,
        .read = handle_playback_check, .write = handle_playback_request},
    {"GET", "/photos/:id/preview", MAY_READ, PREVIEW_STEPS, .query = "v"},
    {"GET", "/photos/:id/text", MAY_READ, .read = handle_text_show},
    {"GET", "/photos/:id/versions", MAY_READ, .read = handle_version_list},
    {"GET", "/photos/:id/history", MAY_READ, .read = handle_history_for_owner},
    {"DELETE", "/photos/:id/versions/:number", MAY_EDIT, .write = handle_version_delete},
    {"DELETE", "/trash", MAY_EDIT, .write = handle_trash_delete},

    /* Look-alikes */
    {"GET", "/similar", MAY_READ, QUIET, .read = handle_look_alike_list, .query = PAGING},
    {"POST", "/similar/merge", MAY_EDIT, .write = handle_look_alike_merge, JSON("keep trash")},
    {"POST", "/similar/keep", MAY_EDIT, .write = handle_look_alike_keep, JSON("photoIds kept")},

    /* Albums */
    {"GET", "/albums", MAY_READ, .read = handle_album_list, .query = "photo " PAGING},
    {"POST", "/albums", MAY_EDIT, CREATES,
        .write = handle_album_create, JSON("title description order photoIds")},
    {"GET", "/albums/:id", MAY_READ, .read = handle_album_show},
    {"PATCH", "/albums/:id", MAY_EDIT,
        .write = handle_album_update, JSON("title description order coverPhotoId")},
    {"DELETE", "/albums/:id", MAY_EDIT, .write = handle_album_delete},
    {"POST", "/albums/:id/photos", MAY_EDIT,
        .write = handle_album_add_photos, JSON("photoIds withUpload")},
    {"POST", "/albums/:id/photos/remove", MAY_EDIT,
        .write = handle_album_remove_photos, JSON("photoIds")},
    {"PUT", "/albums/:id/members/:name", MAY_EDIT, .write = handle_album_set_member, JSON("role")},
    {"DELETE", "/albums/:id/members/:name", MAY_EDIT, .write = handle_album_remove_member},

    /* Links, for their owner. A link may take uploads, so even reading one needs MAY_EDIT. */
    {"GET", "/shares", MAY_EDIT, .read = handle_share_list, .query = "albumId photoId " PAGING},
    {"POST", "/shares", MAY_EDIT, CREATES,
        PASSWORD_STEPS(handle_share_parse, handle_share_hash, handle_share_create),
        JSON("albumId photoId photoIds " SHARE_TERMS)},
    {"PATCH", "/shares/:id", MAY_EDIT,
        PASSWORD_STEPS(handle_share_parse_change, handle_share_hash, handle_share_update),
        JSON(SHARE_TERMS)},
    {"GET", "/shares/:id", MAY_EDIT, .read = handle_share_show},
    {"GET", "/shares/:id/qr.svg", MAY_EDIT, LENIENT, .read = handle_share_qr},
    {"DELETE", "/shares/:id", MAY_EDIT, .write = handle_share_revoke},

    /* Links, for their visitors */
    {"GET", "/s/:token", ANYONE, LENIENT, LINK, .read = handle_link_page},
    {"GET", "/s/:token/info", MAY_OPEN_LINK, LINK, .read = handle_link_info},
    {"POST", "/s/:token/unlock", ANYONE, LINK,
        PASSWORD_STEPS(handle_unlock_parse, handle_unlock_verify, NULL), JSON("password")},
    {"GET", "/s/:token/events", MAY_VISIT_LINK, QUIET, LINK, .read = handle_link_events},
    {"GET", "/s/:token/months", MAY_VISIT_LINK, QUIET, LINK,
        .read = handle_month_list, .query = "from to order"},
    {"GET", "/s/:token/photos", MAY_VISIT_LINK, QUIET, LINK,
        .read = handle_photo_list, .query = "from to order skip " PAGING},
    {"GET", "/s/:token/photos/:id", MAY_VISIT_LINK, LINK,
        .read = handle_photo_show, .query = "wait"},
    {"GET", "/s/:token/photos/:id/original", MAY_VISIT_LINK, LENIENT, LINK, ORIGINAL,
        .read = handle_download_original},
    {"GET", "/s/:token/photos/:id/playback", MAY_VISIT_LINK, LENIENT, LINK, ORIGINAL,
        .read = handle_playback_send},
    {"POST", "/s/:token/photos/:id/playback", MAY_VISIT_LINK, LINK,
        .read = handle_playback_check, .write = handle_playback_request},
    {"GET", "/s/:token/photos/:id/preview", MAY_VISIT_LINK, LENIENT, LINK, PREVIEW_STEPS},
    {"GET", "/s/:token/photos/:id/text", MAY_VISIT_LINK, LINK, .read = handle_text_show},
    {"POST", "/s/:token/guest", MAY_VISIT_LINK, LINK, .write = handle_guest_create, JSON("name")},
    {"GET", "/s/:token/uploads", MAY_BE_GUEST, QUIET, LINK,
        .read = handle_guest_upload_list, .query = "ids " PAGING},
    {"POST", "/s/:token/photos", MAY_BE_GUEST, LINK,
        .admit = handle_upload_admit_post, UPLOAD_STEPS, .query = "filename modifiedAt"},
    {"PUT", "/s/:token/photos/upload/*", MAY_BE_GUEST, LINK,
        .admit = handle_upload_admit_put, UPLOAD_STEPS, .query = "modifiedAt"},
    {"OPTIONS", "/s/:token/tus", ANYONE, LENIENT, TUS, LINK, .begin = handle_tus_options},
    {"OPTIONS", "/s/:token/tus/:id", ANYONE, LENIENT, TUS, LINK, .begin = handle_tus_options},
    {"POST", "/s/:token/tus", MAY_BE_GUEST, CREATES, TUS, LINK,
        TUS_PART_STEPS, .admit = handle_tus_admit_creation, .write = handle_tus_create},
    {"PATCH", "/s/:token/tus/:id", MAY_BE_GUEST, TUS, LINK,
        TUS_PART_STEPS, .admit = handle_tus_admit_part, .write = handle_tus_append},
    {"HEAD", "/s/:token/tus/:id", MAY_BE_GUEST, TUS, LINK,
        .begin = handle_tus_check_version, .admit = handle_tus_admit_head, .read = handle_tus_head},
    {"DELETE", "/s/:token/tus/:id", MAY_BE_GUEST, TUS, LINK,
        .begin = handle_tus_check_version, .admit = handle_reservation_take_over,
        .write = handle_tus_terminate},

    /* Uploads by a signed URL */
    {"POST", "/uploads", MAY_UPLOAD, CREATES, UPLOAD,
        .read = handle_reservation_parse, .write = handle_reservation_create,
        .refresh = handle_reservation_refresh,
        JSON("filename size contentType sha256 modifiedAt commit replaces")},
    {"GET", "/uploads/:id", MAY_SEE_STATUS, .read = handle_reservation_show},
    {"DELETE", "/uploads/:id", MAY_UPLOAD,
        .admit = handle_reservation_take_over, .write = handle_reservation_cancel},
    {"PUT", "/uploads/:id/bytes", ANYONE, UPLOAD, .is_signed = true,
        .admit = handle_signed_put_admit, .read = handle_signed_put_compare,
        .write = handle_signed_put_record,
        .body = BODY_FILE, .query = "expires signature"},
    {"POST", "/uploads/:id/finalize", MAY_UPLOAD,
        .read = handle_finalize_read, .work = handle_upload_check, .write = handle_finalize_commit,
        JSON("sha256")},

    /* Resumable uploads */
    {"OPTIONS", "/tus", ANYONE, LENIENT, TUS, .begin = handle_tus_options},
    {"OPTIONS", "/tus/:id", ANYONE, LENIENT, TUS, .begin = handle_tus_options},
    {"POST", "/tus", MAY_UPLOAD, CREATES, TUS,
        TUS_PART_STEPS, .admit = handle_tus_admit_creation, .write = handle_tus_create},
    {"PATCH", "/tus/:id", MAY_UPLOAD, TUS,
        TUS_PART_STEPS, .admit = handle_tus_admit_part, .write = handle_tus_append},
    {"HEAD", "/tus/:id", MAY_UPLOAD, TUS,
        .begin = handle_tus_check_version, .admit = handle_tus_admit_head, .read = handle_tus_head},
    {"DELETE", "/tus/:id", MAY_UPLOAD, TUS,
        .begin = handle_tus_check_version, .admit = handle_reservation_take_over,
        .write = handle_tus_terminate},

    /* Zip downloads */
    {"POST", "/zips", MAY_READ, CREATES,
        .read = handle_zip_choose, .write = handle_zip_create, JSON("photoIds albumId")},
    {"POST", "/zips/:id/photos", MAY_READ,
        .read = handle_zip_choose, .write = handle_zip_extend, JSON("photoIds albumId")},
    {"GET", "/zips/:id", MAY_READ, .read = handle_zip_find_file, .work = handle_zip_add_piece},
    {"POST", "/s/:token/zips", MAY_VISIT_LINK, LINK,
        .read = handle_zip_choose, .write = handle_zip_create, JSON("photoIds albumId")},
    {"POST", "/s/:token/zips/:id/photos", MAY_VISIT_LINK, LINK,
        .read = handle_zip_choose, .write = handle_zip_extend, JSON("photoIds albumId")},
    {"GET", "/s/:token/zips/:id", MAY_VISIT_LINK, LENIENT, LINK,
        .read = handle_zip_find_file, .work = handle_zip_add_piece},

    /* WebDAV */
    {"OPTIONS", "/dav", ANYONE, DAV, .begin = handle_dav_options},
    {"OPTIONS", "/dav/*", ANYONE, DAV, .begin = handle_dav_options},
    DAV_TREE("/dav", DAV),

    /* Nextcloud's apps */
    {"GET", "/status.php", ANYONE, QUIET, LENIENT, .begin = handle_nextcloud_status},
    {"GET", "/index.php/204", ANYONE, QUIET, LENIENT, .begin = handle_nextcloud_ping},
    {"POST", "/index.php/login/v2", ANYONE, LENIENT, .read = handle_nextcloud_login_start},
    {"POST", "/index.php/login/v2/poll", ANYONE, QUIET, LENIENT, .body = BODY_TEXT,
        .read = handle_nextcloud_login_check, .write = handle_nextcloud_login_finish},
    {"GET", "/ocs/:version/cloud/capabilities", ANYONE, QUIET, DAV,
        .begin = handle_nextcloud_capabilities},
    {"GET", "/ocs/:version/cloud/user", MAY_SEE_STATUS, QUIET, DAV, .read = handle_nextcloud_user},
    {"GET", "/ocs/:version/core/getapppassword", MAY_SEE_STATUS, DAV,
        .read = handle_nextcloud_app_password},
    {"DELETE", "/ocs/:version/core/apppassword", MAY_UPLOAD, DAV, .write = handle_nextcloud_sign_out},
    {"GET", "/remote.php/dav", MAY_SEE_STATUS, DAV, .read = handle_nextcloud_dav_root},
    {"OPTIONS", "/remote.php/dav/*", ANYONE, DAV, .begin = handle_dav_options},
    DAV_TREE("/remote.php/dav/files/:user", DAV, USER),
    {"MKCOL", "/remote.php/dav/uploads/:user/:name", MAY_UPLOAD, DAV, USER,
        .write = handle_chunks_open},
    {"PROPFIND", "/remote.php/dav/uploads/:user/:name", MAY_UPLOAD, QUIET, DAV, USER,
        .read = handle_chunks_list, .body = BODY_TEXT},
    {"DELETE", "/remote.php/dav/uploads/:user/:name", MAY_UPLOAD, DAV, USER,
        .write = handle_chunks_cancel},
    {"MOVE", "/remote.php/dav/uploads/:user/:name/.file", MAY_UPLOAD, DAV, USER,
        .admit = handle_chunks_admit_join, DAV_FILE_STEPS, .write = handle_chunks_join},
    {"PUT", "/remote.php/dav/uploads/:user/:name/:chunk", MAY_UPLOAD, UPLOAD, DAV, USER,
        .admit = handle_chunk_admit, .body = BODY_FILE, .write = handle_chunk_add},
    {"DELETE", "/remote.php/dav/uploads/:user/:name/:chunk", MAY_UPLOAD, DAV, USER,
        .write = handle_chunk_delete},

    /* Events, notifications and problem reports */
    {"GET", "/events", MAY_READ, .takes_account_in_query = true,
        .read = handle_event_list, .query = "account after wait notifications " PAGING},
    {"GET", "/notifications", MAY_READ, .read = handle_notification_list, .query = PAGING},
    {"POST", "/notifications/read", MAY_EDIT, .write = handle_notification_mark_read, JSON("upTo")},
    {"GET", "/issues", MAY_READ, .read = handle_issue_list, .query = "status " PAGING},
    {"POST", "/issues", MAY_EDIT, CREATES,
        .write = handle_issue_create, JSON("title description photoId")},
    {"GET", "/issues/:id", MAY_READ, .read = handle_issue_show},
    {"PATCH", "/issues/:id", MAY_EDIT, .write = handle_issue_update, JSON("status")},
    {"POST", "/admin/issues/:id/replies", MAY_ADMINISTER, CREATES,
        .write = handle_issue_reply, JSON("text")},

    /* API tokens */
    {"GET", "/devices", MAY_MANAGE_OWN_TOKENS, .read = handle_device_list, .query = PAGING},
    {"POST", "/devices", MAY_MANAGE_OWN_TOKENS, CREATES, .write = handle_device_create, JSON("name")},
    {"POST", "/devices/approvals", MAY_MANAGE_OWN_TOKENS,
        .write = handle_device_approve, JSON("flow name")},
    {"DELETE", "/devices/:id", MAY_MANAGE_OWN_TOKENS, .write = handle_token_revoke},
    {"GET", "/tokens", MAY_MANAGE_OWN_TOKENS, .read = handle_token_list, .query = PAGING},
    {"POST", "/tokens", MAY_MANAGE_OWN_TOKENS, CREATES,
        .write = handle_token_create, JSON("scope name")},
    {"DELETE", "/tokens/:id", MAY_MANAGE_OWN_TOKENS, .write = handle_token_revoke},
    {"GET", "/admin/tokens", MAY_MANAGE_ALL_TOKENS,
        .read = handle_token_list, .query = "username " PAGING},
    {"POST", "/admin/tokens", MAY_MANAGE_ALL_TOKENS, CREATES,
        .write = handle_token_create, JSON("username scope name")},
    {"DELETE", "/admin/tokens/:id", MAY_MANAGE_ALL_TOKENS, .write = handle_token_revoke},

    /* Accounts */
    {"GET", "/admin/users", MAY_ADMINISTER, .read = handle_user_list, .query = PAGING},
    {"POST", "/admin/users", MAY_ADMINISTER, CREATES,
        PASSWORD_STEPS(handle_user_parse, handle_user_hash, handle_user_create),
        JSON("username password admin")},
    {"PATCH", "/admin/users/:name", MAY_ADMINISTER,
        PASSWORD_STEPS(handle_user_parse, handle_user_hash, handle_user_update),
        JSON("password admin disabled quotaBytes")},
    {"DELETE", "/admin/users/:name", MAY_ADMINISTER,
        .read = handle_user_parse_removal, .write = handle_user_delete,
        .query = "deletePhotos giveTo"},
    {"DELETE", "/admin/users/:name/totp", MAY_MANAGE_ALL_TOKENS, .write = handle_totp_reset},
    {"GET", "/admin/invitations", MAY_ADMINISTER, .read = handle_invitation_list},
    {"POST", "/admin/invitations", MAY_ADMINISTER, CREATES,
        .write = handle_invitation_create, JSON("name quota admin")},
    {"DELETE", "/admin/invitations/:id", MAY_ADMINISTER, .write = handle_invitation_revoke},
    {"GET", "/admin/users/:name/removal", MAY_ADMINISTER, .read = handle_user_preview_removal},

    /* Status, records and dead letters */
    {"GET", "/admin/status", MAY_ADMINISTER, QUIET,
        .begin = handle_health_snapshot, .read = handle_health_status},
    {"GET", "/admin/audit", MAY_ADMINISTER, .read = handle_admin_audit, .query = PAGING},
    {"GET", "/admin/watched", MAY_ADMINISTER, .read = handle_watched_show},
    {"GET", "/admin/migrations", MAY_ADMINISTER, .read = handle_admin_migrations},
    {"GET", "/admin/dlq", MAY_ADMINISTER, .read = handle_dlq_list, .query = "class " PAGING},
    {"POST", "/admin/dlq/replay", MAY_ADMINISTER,
        .write = handle_dlq_replay, JSON(DEAD_LETTER_FIELDS)},
    {"POST", "/admin/dlq/discard", MAY_ADMINISTER,
        .write = handle_dlq_discard, JSON(DEAD_LETTER_FIELDS)},
    {"GET", "/admin/dlq/replays", MAY_ADMINISTER,
        .begin = handle_health_snapshot, .read = handle_dlq_follow_replays, .query = "ids wait"},
    {"GET", "/admin/dlq/:id", MAY_ADMINISTER, .read = handle_dlq_show},

    /* Maintenance and backups */
    {"GET", "/admin/photos", MAY_ADMINISTER, .read = handle_photo_find_by_name, .query = "filename"},
    {"GET", "/admin/photos/:id/history", MAY_ADMINISTER, .read = handle_history_for_admin},
    {"PUT", "/admin/photos/:id/hold", MAY_ADMINISTER, .write = handle_photo_hold, JSON("reason")},
    {"DELETE", "/admin/photos/:id/hold", MAY_ADMINISTER,
        .write = handle_photo_unhold, JSON("reason")},
    {"POST", "/admin/signals", MAY_ADMINISTER, CREATES,
        .write = handle_signal_receive, JSON("eventId eventType key")},
    {"POST", "/admin/reconcile", MAY_ADMINISTER,
        .begin = handle_reconcile_begin, RECONCILE_STEPS, .query = "acceptLoss cursor"},
    {"POST", "/admin/fsck", MAY_ADMINISTER,
        .begin = handle_fsck_begin, RECONCILE_STEPS, .query = "repair cursor"},
    {"POST", "/admin/rescan", MAY_ADMINISTER, CREATES,
        .begin = handle_health_snapshot, .write = handle_rescan_begin},
    {"GET", "/admin/rescan", MAY_ADMINISTER,
        .begin = handle_health_snapshot, .read = handle_rescan_show, .query = "wait"},
    {"POST", "/admin/photos/:id/release", MAY_ADMINISTER,
        .write = handle_photo_release, JSON("reason")},
    {"POST", "/admin/rerender", MAY_ADMINISTER, CREATES, .write = handle_rerender},
    {"PUT", "/admin/chores/:name", MAY_HANDLE_FILES,
        .work = handle_maintenance_run_note, .write = handle_maintenance_run_record,
        JSON("running problem")},
    {"GET", "/admin/backup/database", MAY_HANDLE_FILES, .read = handle_backup_send_database},
    {"GET", "/admin/backup/files/*", MAY_HANDLE_FILES, QUIET,
        .read = handle_backup_send_file, .query = "size"},
    {"GET", "/admin/backup/places", MAY_HANDLE_FILES, .read = handle_backup_list_places},
    {"PUT", "/admin/backup/places", MAY_HANDLE_FILES,
        .write = handle_backup_add_place, JSON("path mountPoint")},
    {"GET", "/admin/replica", MAY_ADMINISTER, .read = handle_replica_show},
    {"POST", "/admin/replica/sync", MAY_ADMINISTER, .call = handle_replica_sync},
    {"POST", "/admin/replica/verify", MAY_ADMINISTER, .call = handle_replica_verify},

    /* For the `restore` command */
    {"POST", "/admin/restores/:name/photos/:id", MAY_HANDLE_FILES, QUIET,
        .read = handle_restore_read_comparison, .work = handle_restore_send_comparison,
        JSON("parentId versions")},
    {"PUT", "/admin/restores/:name/photos/:id/file", MAY_HANDLE_FILES, UPLOAD,
        .admit = handle_restore_admit_file, .read = handle_upload_read,
        .work = handle_upload_check, .write = handle_restore_store_file,
        .body = BODY_FILE,
        .query = "number sha256 filename modifiedAt createdAt parentId sender repair"},
    {"PATCH", "/admin/restores/:name/photos/:id", MAY_HANDLE_FILES, QUIET,
        .write = handle_restore_store_details,
        JSON(ANNOTATION_FIELDS " snapshotId takenAt favourite imported detached trashed albumIds")},
    {"PUT", "/admin/restores/:name/albums/:id", MAY_HANDLE_FILES,
        .write = handle_restore_store_album,
        JSON("title description order coverId members photoIds refill dryRun")},

    /* For the `import` and `export` commands */
    {"GET", "/admin/imports/:name", MAY_HANDLE_FILES, .read = handle_import_check_account},
    {"GET", "/admin/imports/:name/files", MAY_HANDLE_FILES, QUIET,
        .read = handle_import_look_up, .query = "path stamp"},
    {"PUT", "/admin/imports/:name/files", MAY_HANDLE_FILES, UPLOAD,
        .admit = handle_import_admit, .read = handle_path_upload_read,
        .work = handle_path_upload_check, .write = handle_import_commit,
        .body = BODY_FILE, .query = "path stamp modifiedAt filename restorePurged"},
    {"GET", "/admin/imports/:name/photos/:id", MAY_HANDLE_FILES, QUIET,
        .begin = handle_import_begin_wait, .read = handle_import_show, .query = "wait"},
    {"PATCH", "/admin/imports/:name/photos/:id", MAY_HANDLE_FILES, QUIET,
        .write = handle_import_metadata,
        JSON(ANNOTATION_FIELDS " takenAt isInstant favourite albums albumDetails edits keepsTile")},
    {"GET", "/admin/imports/:name/hashes/:sha256", MAY_HANDLE_FILES, QUIET,
        .read = handle_import_find_hash, .work = handle_import_rehash},
    {"GET", "/admin/exports/:name", MAY_HANDLE_FILES, .read = handle_export_count},
    {"GET", "/admin/exports/:name/photos", MAY_HANDLE_FILES, QUIET,
        .read = handle_export_list, .query = PAGING},
    {"GET", "/admin/exports/:name/photos/:id/original", MAY_HANDLE_FILES, QUIET, ORIGINAL,
        .read = handle_export_send, .query = "version"},

    /* Pausing, webhooks and alerts */
    {"POST", "/admin/pause", MAY_ADMINISTER, .write = handle_pause, JSON("name reason")},
    {"POST", "/admin/resume", MAY_ADMINISTER, .write = handle_resume, JSON("name reason")},
    {"GET", "/admin/drain", MAY_ADMINISTER,
        .begin = handle_health_snapshot, .read = handle_drain, .query = "wait"},
    {"GET", "/admin/webhooks", MAY_ADMINISTER, .read = handle_webhook_list},
    {"POST", "/admin/webhooks", MAY_ADMINISTER, CREATES,
        .write = handle_webhook_create, JSON("url events")},
    {"DELETE", "/admin/webhooks/:id", MAY_ADMINISTER, .write = handle_webhook_delete},
    {"POST", "/admin/webhooks/:id/test", MAY_ADMINISTER,
        .read = handle_webhook_test, .call = handle_test_delivery_send},
    {"POST", "/admin/alerts/test", MAY_ADMINISTER,
        .read = handle_alert_test, .call = handle_test_delivery_send},
    {0},
};
/* clang-format on */
