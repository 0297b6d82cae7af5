/* `hold set` and `hold clear`. A legal hold keeps a photo from being purged. */
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static bool set_hold(struct cli *cli, const char *method, const char *outcome, struct err *e) {
    const char *path =
        arena_printf(&cli->arena, "%s/hold", client_path(cli, "/admin/photos/", cli->words[0]));
    json_t *body = json_pack("{so}", "reason", client_text(cli, cli_flag(cli, "--reason")));
    json_t *data = NULL;
    return client_call(cli, method, path, body, &data, e) && output_done(cli, data, "%s", outcome);
}

bool hold_set_run(struct cli *cli, struct err *e) {
    return set_hold(cli, "PUT", "The photo is held. Neither it nor any version can be purged.", e);
}

bool hold_clear_run(struct cli *cli, struct err *e) {
    return set_hold(cli, "DELETE", "The photo is no longer held.", e);
}
