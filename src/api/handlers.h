/* The steps that the route table names, by the file that holds them. */
#pragma once

#include "api/request.h"

/* page.c */
step_fn page_index, page_asset;

/* health.c. health_copy is a `begin` step that leaves a struct health in r->health. */
step_fn health_alive, health_copy, health_ready, health_status;

/* session.c */
step_fn session_show, session_close;
step_fn login_find, login_verify, login_open;
step_fn setup_check, setup_hash, setup_create;

/* uploads.c */
step_fn upload_admit_post, upload_admit_put, upload_read, upload_check, upload_commit;

/* photos.c */
step_fn photo_list, photo_show, photo_retry, photo_delete, photo_restore;

/* downloads.c */
step_fn download_original, download_thumbnail;

/* users.c */
step_fn user_list, user_parse, user_hash, user_create, user_update, user_delete;

/* tokens.c */
step_fn token_list, token_create, token_revoke;

/* dead_letters.c */
step_fn dlq_list, dlq_show, dlq_replay, dlq_discard;

/* admin.c */
step_fn admin_audit, admin_migrations;
