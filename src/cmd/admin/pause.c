/* `pause`, `resume` and `drain`, which stop and restart uploads or a lane of jobs. */
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static bool set_paused(struct cli *cli, const char *path, const char *name, json_t **paused,
                       struct err *e) {
    json_t *body = json_pack("{so so}", "name", client_text(cli, name), "reason",
                             client_text(cli, cli_flag(cli, "--reason")));
    return client_call(cli, "POST", path, body, paused, e);
}

bool pause_run(struct cli *cli, struct err *e) {
    json_t *paused = NULL;
    return set_paused(cli, "/admin/pause", cli->words[0], &paused, e) &&
           output_done(cli, paused,
                       "Paused %s until `sleetgarden resume %s`. What runs now will finish.",
                       cli->words[0], cli->words[0]);
}

bool resume_run(struct cli *cli, struct err *e) {
    json_t *paused = NULL;
    return set_paused(cli, "/admin/resume", cli->words[0], &paused, e) &&
           output_done(cli, paused, "Resumed %s.", cli->words[0]);
}

bool drain_run(struct cli *cli, struct err *e) {
    json_t *state = NULL;
    if (!set_paused(cli, "/admin/pause", "uploads", &state, e)) return false;
    do {
        if (!client_call(cli, "GET", "/admin/drain?wait=1", NULL, &state, e)) return false;
    } while (!json_is_true(json_object_get(state, "drained")));

    json_int_t parked = field_number(state, "parked");
    const char *rest = arena_printf(
        &cli->arena, " %lld %s parked: paused, delayed, or waiting for something that is down.",
        parked, parked == 1 ? "job is" : "jobs are");
    return output_done(
        cli, state, "Nothing is running.%s Uploads stay paused until `sleetgarden resume uploads`.",
        parked > 0 ? rest : "");
}
