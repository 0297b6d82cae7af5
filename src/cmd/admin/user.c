/* The `user` commands, which create, list and change accounts. `user remove` is in
 * user_remove.c. */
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
    if (units_may_mark_thousands(size)) {
        return fail_usage(cli, e,
                          "a mark before three digits can mean thousands or decimals; write the "
                          "quota like 1500M or 1.5G");
    }
    if (!units_parse_size(size, &bytes))
        return fail_usage(cli, e, "a quota is a size with its unit, like 500M or 1.5G, or none");
    return change(cli, json_pack("{sI}", "quotaBytes", (json_int_t)bytes),
                  arena_printf(&cli->arena, "has a quota of %s", text_of_size(bytes).text), e);
}
