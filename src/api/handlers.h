/* The steps that the route table names, by the file below api/ that defines them. */
#pragma once

#include "api/core/request.h"

/* accounts/account.c */
step_fn handle_account_show, handle_account_update, handle_account_show_sign_in,
    handle_password_proof_parse, handle_password_proof_verify, handle_member_list,
    handle_password_change_parse, handle_password_change_hash, handle_password_change_store,
    handle_session_list, handle_session_end, handle_session_end_others;

/* accounts/devices.c */
step_fn handle_device_list, handle_device_create, handle_device_approve;

/* accounts/events.c */
step_fn handle_event_list, handle_link_events;

/* accounts/invitations.c */
step_fn handle_invitation_create, handle_invitation_list, handle_invitation_revoke,
    handle_invitation_check, handle_invitation_parse, handle_invitation_hash,
    handle_invitation_accept;

/* accounts/issues.c */
step_fn handle_issue_create, handle_issue_list, handle_issue_show, handle_issue_update;
step_fn handle_issue_reply;
step_fn handle_notification_list, handle_notification_mark_read;

/* accounts/oidc.c */
step_fn handle_oidc_parse_start, handle_oidc_parse_link, handle_oidc_parse_finish,
    handle_oidc_start, handle_oidc_link, handle_oidc_finish, handle_oidc_second_factor,
    handle_oidc_unlink;
void handle_oidc_call(struct request *r);

/* accounts/second_factor.c */
step_fn handle_totp_begin, handle_totp_confirm, handle_totp_remove, handle_totp_reset;

/* accounts/session.c */
step_fn handle_session_show, handle_session_close, handle_login_find, handle_login_verify,
    handle_login_open, handle_setup_check, handle_setup_hash, handle_setup_create;

/* accounts/tokens.c */
step_fn handle_token_list, handle_token_create, handle_token_revoke;

/* accounts/users.c */
step_fn handle_user_list, handle_user_parse, handle_user_hash, handle_user_create,
    handle_user_update, handle_user_preview_removal, handle_user_parse_removal, handle_user_delete;

/* admin/backups.c */
step_fn handle_backup_send_database, handle_backup_send_file, handle_backup_list_places,
    handle_backup_add_place;

/* admin/dead_letters.c */
step_fn handle_dlq_list, handle_dlq_show, handle_dlq_replay, handle_dlq_discard;
step_fn handle_dlq_follow_replays;

/* admin/exports.c */
step_fn handle_export_list, handle_export_count, handle_export_send;

/* admin/health.c. handle_health_snapshot is a `begin` step that sets r->health. */
step_fn handle_health_alive, handle_health_snapshot, handle_health_ready, handle_health_status;

/* admin/maintenance.c */
step_fn handle_reconcile_begin, handle_fsck_begin, handle_reconcile_read, handle_reconcile_check,
    handle_reconcile_write, handle_rerender, handle_maintenance_run_note,
    handle_maintenance_run_record;

/* admin/metrics.c */
step_fn handle_metrics_scrape;

/* admin/pause.c */
step_fn handle_pause, handle_resume, handle_drain;

/* admin/receivers.c */
step_fn handle_webhook_list, handle_webhook_create, handle_webhook_delete, handle_webhook_test,
    handle_alert_test;
void handle_test_delivery_send(struct request *r);

/* admin/records.c */
step_fn handle_admin_audit, handle_admin_migrations;

/* admin/replica.c */
step_fn handle_replica_show;
void handle_replica_sync(struct request *r);
void handle_replica_verify(struct request *r);

/* admin/rescans.c */
step_fn handle_rescan_begin, handle_rescan_show, handle_photo_release;

/* admin/restores.c */
step_fn handle_restore_read_comparison, handle_restore_send_comparison, handle_restore_admit_file,
    handle_restore_store_file, handle_restore_store_details, handle_restore_store_album;

/* admin/watched.c */
step_fn handle_watched_show;

/* core/page.c */
step_fn handle_page_index, handle_page_asset, handle_page_openapi, handle_page_manifest,
    handle_page_service_worker;

/* dav/chunks.c */
step_fn handle_chunks_open, handle_chunks_cancel, handle_chunks_list, handle_chunk_admit,
    handle_chunk_add, handle_chunk_delete, handle_chunks_admit_join, handle_chunks_join;

/* dav/files.c */
step_fn handle_dav_admit_put, handle_dav_commit_put, handle_dav_get;

/* dav/listing.c */
step_fn handle_dav_list, handle_dav_list_hash;

/* dav/nextcloud.c */
step_fn handle_nextcloud_status, handle_nextcloud_ping, handle_nextcloud_dav_root,
    handle_nextcloud_login_start, handle_nextcloud_login_check, handle_nextcloud_login_finish,
    handle_nextcloud_capabilities, handle_nextcloud_user, handle_nextcloud_app_password,
    handle_nextcloud_sign_out;

/* dav/properties.c */
step_fn handle_dav_patch;

/* dav/tree.c */
step_fn handle_dav_options, handle_dav_make_folder, handle_dav_delete, handle_dav_move,
    handle_dav_copy;

/* dav/locks.c */
step_fn handle_dav_lock, handle_dav_unlock;

/* ingest/imports.c */
step_fn handle_import_check_account, handle_import_look_up, handle_import_admit,
    handle_import_commit, handle_import_begin_wait, handle_import_show, handle_import_metadata,
    handle_import_find_hash, handle_import_rehash;

/* ingest/reservations.c */
step_fn handle_reservation_parse, handle_reservation_create, handle_reservation_refresh,
    handle_reservation_show, handle_reservation_take_over, handle_reservation_cancel,
    handle_signed_put_admit, handle_signed_put_compare, handle_signed_put_record,
    handle_finalize_read, handle_finalize_commit, handle_signal_receive;

/* ingest/tus.c */
step_fn handle_tus_check_version, handle_tus_options, handle_tus_admit_creation,
    handle_tus_admit_part, handle_tus_read, handle_tus_check, handle_tus_create, handle_tus_append,
    handle_tus_admit_head, handle_tus_head, handle_tus_terminate;

/* ingest/uploads.c */
step_fn handle_upload_admit_post, handle_upload_admit_put, handle_upload_read, handle_upload_check,
    handle_upload_commit, handle_path_upload_read, handle_path_upload_check;

/* photos/cdn.c */
step_fn handle_cdn_check_secret, handle_cdn_thumbnail;

/* photos/previews.c */
step_fn handle_preview_find, handle_preview_open;
void handle_preview_send(struct request *r);

/* photos/downloads.c */
step_fn handle_download_original, handle_download_thumbnail;

/* photos/history.c */
step_fn handle_version_list, handle_history_for_owner, handle_history_for_admin;
step_fn handle_photo_find_by_name;

/* photos/playback.c */
step_fn handle_playback_send, handle_playback_check, handle_playback_request;

/* photos/text.c */
step_fn handle_text_show;

/* photos/look_alikes.c */
step_fn handle_look_alike_list, handle_look_alike_merge, handle_look_alike_keep;

/* photos/photos.c */
step_fn handle_photo_show, handle_photo_retry, handle_photo_update, handle_photo_detach,
    handle_photo_hold, handle_photo_unhold;

/* photos/search.c */
step_fn handle_tag_list, handle_person_list, handle_town_list, handle_suggestion_list;

/* photos/places.c */
step_fn handle_place_list, handle_gazetteer_search, handle_map_show;

/* photos/timeline.c */
step_fn handle_photo_list, handle_guest_upload_list, handle_month_list;

/* photos/trash.c */
step_fn handle_photo_delete, handle_photo_restore, handle_version_delete, handle_trash_delete,
    handle_photo_batch;

/* sharing/albums.c */
step_fn handle_album_list, handle_album_show, handle_album_create, handle_album_update,
    handle_album_delete, handle_album_add_photos, handle_album_remove_photos,
    handle_album_set_member, handle_album_remove_member;

/* sharing/link_page.c */
step_fn handle_link_page;

/* sharing/partners.c */
step_fn handle_partner_list, handle_partner_add, handle_partner_update, handle_partner_remove;

/* sharing/shares.c */
step_fn handle_share_parse_change, handle_share_update, handle_share_parse, handle_share_hash,
    handle_share_create, handle_share_list, handle_share_show, handle_share_qr, handle_share_revoke;

/* sharing/visitors.c */
step_fn handle_link_info, handle_unlock_parse, handle_unlock_verify, handle_guest_create;

/* sharing/zips.c */
step_fn handle_zip_find_file, handle_zip_add_piece;
step_fn handle_zip_choose, handle_zip_create, handle_zip_extend;
