/* Devices: the phones and computers that back themselves up by WebDAV. Each has a token of its own,
 * which may upload, and read back the files of the WebDAV tree. It cannot read the library.
 *
 * An app can also fetch its token by Nextcloud's login flow. It holds a secret, and opens a page
 * whose address has the secret's hash, the "flow". The owner signs in there as usual, second factor
 * included, and approves. Nothing is stored before that, so strangers can start flows for free. */
#pragma once

#include "store/accounts/tokens.h"

/* The caller sets token->name, and this fills in the rest. */
MUST_USE bool device_add(struct db *db, const struct user *user, struct token *token,
                         const char **secret, struct err *e);

/* For an app that signs out. ERR_CONFLICT for any other token, which something else may use too. */
MUST_USE bool device_remove_itself(struct db *db, const char *token_hash, struct err *e);

MUST_USE bool device_login_approve(struct db *db, const struct user *user, const char *flow,
                                   const char *name, struct err *e);

/* Both fail with ERR_NOT_FOUND until the flow is approved. Finishing works once. */
MUST_USE bool device_login_check(struct db *db, const char *app_secret, struct err *e);
MUST_USE bool device_login_finish(struct db *db, const char *app_secret, struct user *user,
                                  const char **token_secret, struct err *e);

MUST_USE bool device_note_upload(struct db *db, const char *token_hash, struct err *e);

/* Tells each owner, once, of a device that used to upload and has sent nothing for a week. */
MUST_USE bool devices_report_silent(struct db *db, struct err *e);
