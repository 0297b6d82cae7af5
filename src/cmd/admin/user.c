/* The `user` commands, which create, list and change accounts. `user remove` is in
 * user_remove.c. */
#include <stdio.h>

#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include "cmd/cli/password_input.h"
#include "model/account.h"
#include "model/units.h"

static const char *path_of_user(struct cli *cli) {
    return client_path(cli, "/admin/users/", cli->words[0]);
}

static bool change(struct cli *cli, json_t *changes, const char *outcome, struct err *e) {
    json_t *user = NULL;
    return client_call(cli, "PATCH", path_of_user(cli), changes, &user, e) &&
           output_done(cli, user, "%s %s.", cli->words[0], outcome);
}

bool user_add_run(struct cli *cli, struct err *e) {
    const char *name = cli->words[0];
    const char *password = NULL;
    json_t *user = NULL;
    return username_check(name, e) && password_input(cli, &password, e) &&
           client_call(cli, "POST", "/admin/users",
                       json_pack("{ss ss? sb}", "username", name, "password", password, "admin",
                                 cli_flag(cli, "--admin") != NULL),
                       &user, e) &&
           output_done(
               cli, user, "Created %s%s.", name,
               password ? ""
                        : ", with no password: it can use tokens, and sign in after `user passwd`");
}

static bool parse_quota(struct cli *cli, const char *size, int64_t *bytes, struct err *e) {
    if (units_may_mark_thousands(size)) {
        return fail_usage(cli, e,
                          "a mark before three digits can mean thousands or decimals; write the "
                          "quota like 1500M or 1.5G");
    }
    return units_parse_size(size, bytes) ||
           fail_usage(cli, e, "a quota is a size like 500M or 1.5G, with its unit, or none");
}

/* The link stands alone on standard output, so that a script can take it. */
bool user_invite_run(struct cli *cli, struct err *e) {
    const char *name = cli->words[0];
    const char *quota = cli_flag(cli, "--quota");
    bool has_quota = quota && !text_equal_any_case(quota, "none");
    int64_t bytes = 0;
    json_t *made = NULL;
    if (name && !username_check(name, e)) return false;
    if (has_quota && !parse_quota(cli, quota, &bytes, e)) return false;
    json_t *body = json_pack("{ss? so sb}", "name", name, "quota",
                             has_quota ? json_integer(bytes) : json_null(), "admin",
                             cli_flag(cli, "--admin") != NULL);
    if (!client_call(cli, "POST", "/admin/invitations", body, &made, e)) return false;
    bool resets = json_is_true(json_object_get(made, "resets"));
    fprintf(stderr, "This link %s. It works once, until %s.\n",
            resets ? "resets that account's password" : "creates an account",
            output_field(cli, made, "expiresAt"));
    return output_done(cli, made, "%s", output_field(cli, made, "url"));
}

bool user_reset_2fa_run(struct cli *cli, struct err *e) {
    json_t *nothing = NULL;
    const char *path = arena_printf(&cli->arena, "%s/totp", path_of_user(cli));
    return client_call(cli, "DELETE", path, NULL, &nothing, e) &&
           output_done(cli, nothing, "%s signs in without a second factor now.", cli->words[0]);
}

bool user_list_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"NAME", "username"},
        {"ADMIN", "admin"},
        {"DISABLED", "disabled"},
        {"USED", "usedBytes"},
        {"QUOTA", "quotaBytes"},
        {"CREATED", "createdAt"},
        {0},
    };
    json_t *users = NULL;
    return client_list(cli, "/admin/users", INT64_MAX, &users, e) &&
           output_table(cli, users, columns, "There are no accounts.");
}

bool user_passwd_run(struct cli *cli, struct err *e) {
    const char *password = NULL;
    if (!password_input(cli, &password, e)) return false;
    if (!password)
        return fail_usage(cli, e, "there is no terminal to ask on; use --password-stdin");
    return change(cli, json_pack("{ss}", "password", password),
                  "has a new password, and is signed out", e);
}

bool user_admin_run(struct cli *cli, struct err *e) {
    bool is_admin = true;
    if (cli->words[1] && !units_parse_switch(cli->words[1], &is_admin)) {
        return fail_usage(cli, e, "say on or off");
    }
    return change(cli, json_pack("{sb}", "admin", is_admin),
                  is_admin ? "is an admin" : "is a member", e);
}

bool user_disable_run(struct cli *cli, struct err *e) {
    return change(cli, json_pack("{sb}", "disabled", true), "is disabled", e);
}

bool user_enable_run(struct cli *cli, struct err *e) {
    return change(cli, json_pack("{sb}", "disabled", false), "is enabled", e);
}

bool user_quota_run(struct cli *cli, struct err *e) {
    const char *unit = cli->words[2];
    const char *size =
        unit ? arena_printf(&cli->arena, "%s %s", cli->words[1], unit) : cli->words[1];
    int64_t bytes = 0;
    if (text_equal_any_case(size, "none")) {
        return change(cli, json_pack("{sn}", "quotaBytes"), "has no quota", e);
    }
    if (!parse_quota(cli, size, &bytes, e)) return false;
    return change(cli, json_pack("{sI}", "quotaBytes", (json_int_t)bytes),
                  arena_printf(&cli->arena, "has a quota of %s", text_of_size(bytes).text), e);
}
