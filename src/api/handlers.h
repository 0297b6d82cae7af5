/* The steps that the route table names, by the file that holds them. */
#pragma once

#include "api/core/request.h"

/* page.c */
step_fn page_index, page_asset, page_openapi;

/* health.c. health_copy is a `begin` step that leaves a struct health in r->health. */
step_fn health_alive, health_copy, health_ready, health_status;

/* session.c */
step_fn session_show, session_close;
step_fn login_find, login_verify, login_open;
step_fn setup_check, setup_hash, setup_create;

/* uploads.c */
step_fn upload_admit_post, upload_admit_put, upload_read, upload_check, upload_commit;
step_fn upload_read_arrival, upload_check_arrival;

/* cdn.c */
step_fn cdn_check_secret, cdn_thumbnail;

/* zips.c and zip_download.c */
step_fn zip_choose, zip_create, zip_extend, zip_find_file, zip_add_piece;

/* reservations.c */
step_fn reservation_parse, reservation_create, reservation_refresh, reservation_show;
step_fn reservation_take_over, reservation_cancel, finalize_read, finalize_commit;
step_fn signed_put_admit, signed_put_compare, signed_put_record;

/* signals.c */
step_fn signal_receive;

/* tus.c */
step_fn tus_check_version, tus_describe, tus_admit_creation, tus_admit_part, tus_read, tus_check;
step_fn tus_create, tus_append, tus_admit_question, tus_tell_offset, tus_terminate;

/* history.c */
step_fn version_list, story_for_owner, story_for_admin;

/* maintenance.c */
step_fn care_begin_reconcile, care_begin_fsck, care_read, care_check, care_write, care_rerender;
step_fn care_note_chore, care_record_backup;

/* imports.c */
step_fn import_greet, import_look_up, import_admit, import_commit;
step_fn import_begin_wait, import_show, import_describe, import_find_hash, import_rehash;

/* exports.c */
step_fn export_count, export_list, export_send;

/* backups.c */
step_fn backup_send_database, backup_send_file, backup_list_places, backup_add_place;

/* restores.c */
step_fn restore_read_comparison, restore_send_comparison, restore_admit_file, restore_store_file;
step_fn restore_store_details, restore_store_album;

/* photos.c */
step_fn photo_show, photo_update, photo_retry, photo_detach, photo_hold, photo_unhold;

/* timeline.c */
step_fn photo_list, month_list, guest_upload_list;

/* trash.c */
step_fn photo_delete, photo_restore, photo_batch, version_delete, trash_delete;

/* albums.c */
step_fn album_list, album_show, album_post, album_update, album_delete;
step_fn album_add_photos, album_remove_photos, album_set_member, album_remove_member;

/* shares.c */
step_fn share_parse, share_hash, share_create, share_list, share_show, share_draw, share_revoke;

/* visitors.c */
step_fn visit_describe, unlock_parse, unlock_verify, guest_introduce;

/* link_page.c */
step_fn link_page;

/* account.c */
step_fn account_show, member_list, session_list, session_end, session_end_others;
step_fn password_change_parse, password_change_hash, password_change_store;

/* downloads.c */
step_fn download_original, download_thumbnail;

/* rescans.c */
step_fn rescan_begin, rescan_show, photo_release;

/* users.c */
step_fn user_list, user_parse, user_hash, user_create, user_update, user_preview_removal,
    user_parse_removal, user_delete;

/* tokens.c */
step_fn token_list, token_create, token_revoke;

/* dead_letters.c */
step_fn dlq_list, dlq_show, dlq_replay, dlq_discard;

/* records.c */
step_fn admin_audit, admin_migrations;

/* watched.c */
step_fn watched_show;

/* events.c */
step_fn event_list, notification_list, notification_mark_read;

/* issues.c */
step_fn issue_create, issue_list, issue_show, issue_update;

/* receivers.c */
step_fn webhook_list, webhook_create, webhook_delete, webhook_plan_trial, alert_plan_trial;
void trial_send(struct request *r);

/* pause.c */
step_fn flow_pause, flow_resume, flow_await_drain;

/* metrics.c */
step_fn metrics_scrape;
