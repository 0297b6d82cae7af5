/* The `token` commands, which create, list and revoke API tokens. */
#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include "model/account.h"

bool token_create_run(struct cli *cli, struct err *e) {
    const char *scope = cli_flag(cli, "--scope");
    if (scope && text_index(scope, scope_names, SCOPE_COUNT) < 0) {
        return fail_usage(cli, e, "there is no scope \"%s\"", scope);
    }
    json_t *body = json_pack("{so ss? so}", "username", client_text(cli, cli->words[0]), "scope",
                             scope, "name", client_text(cli, cli_flag(cli, "--name")));
    json_t *token = NULL;
    return client_call(cli, "POST", "/admin/tokens", body, &token, e) &&
           output_done(cli, token, "%s", output_field(cli, token, "token"));
}

bool token_list_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"ID", "id"},       {"USER", "username"},
        {"SCOPE", "scope"}, {"CREATED", "createdAt"},
        {"NAME", "name"},   {0},
    };
    const char *path =
        client_path(cli, "/admin/tokens?username=", cli->words[0] ? cli->words[0] : "");
    json_t *tokens = NULL;
    return client_list(cli, path, INT64_MAX, &tokens, e) &&
           output_table(cli, tokens, columns, "There are no tokens.");
}

bool token_revoke_run(struct cli *cli, struct err *e) {
    json_t *nothing = NULL;
    return client_call(cli, "DELETE", client_path(cli, "/admin/tokens/", cli->words[0]), NULL,
                       &nothing, e) &&
           output_done(cli, nothing, "The token is revoked.");
}
