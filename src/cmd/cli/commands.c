#include "cmd/cli/commands.h"

#define ANY SIZE_MAX

/* clang-format off */
const struct command commands[] = {
    {"serve", "", 0, 0, serve_run,
     "Run the server. With no account yet, print a link that creates the first admin.", true},
    {"status", "", 0, 0, status_run, "Show the queues and the health of the workers.", false},
    {"explain", "ID|FILE_NAME", 1, 1, explain_run, "Show one photo's history, and who acts next. ID is a photo's, an upload's or a dead letter's.", false},
    {"watched", "", 0, 0, watched_run, "List the files in watch_dir that are left out, and why.", false},
    {"audit", "[--limit N]", 0, 0, audit_run, "Show who did what, newest first; 100 by default.", false},

    {"user add", "NAME [--admin] [--password-stdin]", 1, 1, user_add_run,
     "Create an account. On a terminal it asks for the password.", true},
    {"user invite", "[NAME] [--admin] [--quota SIZE]", 0, 1, user_invite_run,
     "Print a one-time link that creates an account, or with an existing NAME resets its password.", false},
    {"user reset-2fa", "NAME", 1, 1, user_reset_2fa_run, "Remove the second factor of someone who has lost it.", false},
    {"user list", "", 0, 0, user_list_run, "List the accounts.", false},
    {"user passwd", "NAME [--password-stdin]", 1, 1, user_passwd_run,
     "Set a password, end the account's sessions, and lift login throttling.", false},
    {"user admin", "NAME [on|off]", 1, 2, user_admin_run, "Make an account an admin, or a member again.", false},
    {"user disable", "NAME", 1, 1, user_disable_run, "Lock an account out. Its photos stay.", false},
    {"user enable", "NAME", 1, 1, user_enable_run, "Let a disabled account in again.", false},
    {"user quota", "NAME SIZE|none", 2, 3, user_quota_run, "Limit the bytes of an account's originals.", false},
    {"user remove", "NAME [--give-to NAME] [--delete-photos] [--yes]", 1, 1, user_remove_run,
     "Remove an account, and give its photos and albums to another or delete them.", false},

    {"token create", "USER [--scope upload|read|write|metrics|admin] [--name N]", 1, 1, token_create_run,
     "Print a new API token. The scope is write by default.", false},
    {"token list", "[USER]", 0, 1, token_list_run, "List the tokens, without their secrets.", false},
    {"token revoke", "ID", 1, 1, token_revoke_run, "End a token at once.", false},

    {"dlq list", "[--class C]", 0, 0, dlq_list_run, "List the jobs that gave up.", false},
    {"dlq show", "ID", 1, 1, dlq_show_run, "Show a dead letter with its whole event.", false},
    {"dlq replay", "ID...|--all|--class C [--limit N] [--dry-run] [--reason R]", 0, ANY, dlq_replay_run,
     "Run dead letters again, oldest first, with fresh attempts, and say how they went.", false},
    {"dlq discard", "ID...|--all|--class C --reason R [--limit N] [--dry-run]", 0, ANY, dlq_discard_run,
     "Close dead letters. A photo that has failed stays failed, and its original is kept.", false},

    {"hold set", "PHOTO_ID [--reason R]", 1, 1, hold_set_run, "Put a photo under a legal hold, so that nothing of it can be purged.", false},
    {"hold clear", "PHOTO_ID [--reason R]", 1, 1, hold_clear_run, "End a legal hold.", false},

    {"pause", "LANE|uploads [--reason R]", 1, 1, pause_run, "Refuse uploads, or park a lane's jobs, until `resume`.", false},
    {"resume", "LANE|uploads|all [--reason R]", 1, 1, resume_run, "Undo a pause.", false},
    {"drain", "[--reason R]", 0, 0, drain_run, "Pause uploads, and wait until all that can run has run.", false},

    {"webhook add", "URL [--events A,B]", 1, 1, webhook_add_run, "Send events there from now on, and print the signing secret.", false},
    {"webhook list", "", 0, 0, webhook_list_run, "List the webhooks.", false},
    {"webhook test", "[NAME|ID]", 0, 1, webhook_test_run, "Send a signed test event now, and say how it went.", false},
    {"webhook remove", "NAME|ID", 1, 1, webhook_remove_run, "Remove a webhook, with its undelivered events.", false},
    {"alert test", "", 0, 0, alert_test_run, "Send a test to alert_url now, and say how it went.", false},

    {"import", "PATH... --user NAME [--albums-from-folders] [--all] [--restore-purged] [--verify]", 1, ANY, import_run,
     "Take in folders, zips or a Google Takeout. --verify only tells what is not yet safely stored.", false},
    {"export", "DIR --user NAME", 1, 1, export_run,
     "Write an account's originals by date, with JSON beside them that `import` reads back.", false},
    {"backup", "[DIR] [--verify] [--init]", 0, 1, backup_run,
     "Add a snapshot to DIR, or to backup_dir, and prune by backup_keep. --verify rereads every file there; --init starts anew where a backup has vanished.", false},
    {"restore", "DIR [--snapshot NAME] [--dry-run] [--skip-damaged] [--revoke-access] [--list] [--photo ID] [--album NAME] [--user NAME]", 1, 1, restore_run,
     "Make a library of the newest snapshot in DIR, in an empty data folder. With --photo, --album or --user, bring only that back into this library. --list shows what there is.", true},

    {"reconcile", "[--accept-loss]", 0, 0, reconcile_run,
     "Do now, for the whole library, what the reconciler does on its timer. --accept-loss ends the pause after a mass loss that is real.", false},
    {"rerender", "", 0, 0, rerender_run, "Make all thumbnails anew, in the background, under new URLs.", false},
    {"rescan", "[--wait]", 0, 0, rescan_run,
     "Scan every stored file with today's signatures, in the background, and block what is infected.", false},
    {"release", "PHOTO_ID --reason R", 1, 1, release_run, "Overrule the scanner on a file that is blocked or unscannable.", false},
    {"fsck", "[--repair]", 0, 0, fsck_run,
     "Rehash every file and check every record. --repair fixes what it can, and never deletes an original.", false},
    {"migrate", "", 0, 0, migrate_run, "Bring the database up to date, and list its migrations.", false},
    {"doctor", "", 0, 0, doctor_run, "Check the installation, and give the fix for each finding.", false},
    {"settings", "[--is-set KEY]", 0, 0, settings_run,
     "List every setting with its default, or tell by the exit status whether one is set.", false},
    {"generate", "man|config", 1, 1, generate_run, "Print the man page, or a commented config file.", false},
    {"complete", "[--partial TEXT] [WORD...]", 0, ANY, complete_run,
     "Print what may follow those words. The shells' completions call it.", false},
    {0},
};
/* clang-format on */
