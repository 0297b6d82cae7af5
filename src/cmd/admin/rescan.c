/* The commands `rescan`, which scans every stored file again, and `release`, which undoes a false
 * alarm. */
#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"

static bool is_in_state(struct cli *cli, json_t *rescan, const char *state) {
    return text_equal(output_field(cli, rescan, "state"), state);
}

static bool follow(struct cli *cli, json_t **rescan, struct err *e) {
    bool ok = true;
    while (ok && is_in_state(cli, *rescan, "running")) {
        progress_show("rescan", field_number(*rescan, "percent"), 100);
        ok = client_call(cli, "GET", "/admin/rescan?wait=1", NULL, rescan, e);
    }
    progress_clear();
    return ok;
}

bool rescan_run(struct cli *cli, struct err *e) {
    json_t *rescan = NULL;
    bool waits = cli_flag(cli, "--wait") != NULL;
    if (!client_call(cli, "POST", "/admin/rescan", NULL, &rescan, e) ||
        (waits && !follow(cli, &rescan, e)))
        return false;

    bool has_found = field_number(rescan, "infected") + field_number(rescan, "failed") > 0;
    if (waits && (has_found || !is_in_state(cli, rescan, "done"))) cli->exit_status = EXIT_FAILED;
    if (is_in_state(cli, rescan, "waiting")) {
        return output_done(cli, rescan, "The rescan waits, since %s. It will go on by itself.",
                           output_field(cli, rescan, "problem"));
    }
    if (!waits) {
        return output_done(cli, rescan,
                           "The server scans every stored file again, in the background. "
                           "`sleetgarden status` shows how far it has come.");
    }
    return output_done(
        cli, rescan, "Files: %lld. Infected and now blocked: %lld. Not scanned: %lld.%s",
        field_number(rescan, "files"), field_number(rescan, "infected"),
        field_number(rescan, "failed"), has_found ? " `sleetgarden audit` names the photos." : "");
}

bool release_run(struct cli *cli, struct err *e) {
    const char *reason = cli_flag(cli, "--reason");
    if (!reason || !*reason)
        return fail_usage(cli, e, "say why with --reason; it goes into the audit trail");
    json_t *photo = NULL;
    const char *path =
        arena_printf(&cli->arena, "%s/release", client_path(cli, "/admin/photos/", cli->words[0]));
    return client_call(cli, "POST", path, json_pack("{so}", "reason", client_text(cli, reason)),
                       &photo, e) &&
           output_done(cli, photo, "Released %s. The same finding will not hold it back again.",
                       output_field(cli, photo, "id"));
}
