/* Declares the function that runs each command. They are grouped by the file that defines them. */
#pragma once

#include "cmd/cli/cli.h"

/* maintenance.c */
command_fn reconcile_run, fsck_run;

/* replica.c */
command_fn replica_status_run, replica_sync_run, replica_verify_run;

/* rescan.c */
command_fn rescan_run, release_run;

/* pause.c */
command_fn pause_run, resume_run, drain_run;

/* hold.c */
command_fn hold_set_run, hold_clear_run;

/* receivers.c */
command_fn webhook_add_run, webhook_list_run, webhook_test_run, webhook_remove_run, alert_test_run;

/* records.c */
command_fn audit_run, migrate_run, watched_run;

/* Each of these has a file of its own. */
command_fn serve_run, explain_run, status_run, settings_run;
command_fn doctor_run, generate_run, complete_run, rerender_run;
command_fn import_run, export_run, backup_run, restore_run;

/* user.c */
command_fn user_add_run, user_invite_run, user_reset_2fa_run, user_list_run, user_passwd_run,
    user_admin_run;
command_fn user_disable_run, user_enable_run, user_quota_run, user_remove_run;

/* token.c */
command_fn token_create_run, token_list_run, token_revoke_run;

/* dlq.c */
command_fn dlq_list_run, dlq_show_run, dlq_replay_run, dlq_discard_run;
