/* The `webhook` commands and `alert test`. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

bool webhook_add_run(struct cli *cli, struct err *e) {
    char *rest = arena_text(&cli->arena, cli_flag(cli, "--events"));
    json_t *events = rest ? json_array() : json_null();
    for (char *name; (name = strsep(&rest, ","));)
        json_array_append_new(events, client_text(cli, text_trim(name)));

    json_t *webhook = NULL;
    json_t *body = json_pack("{so so}", "url", client_text(cli, cli->words[0]), "events", events);
    if (!client_call(cli, "POST", "/admin/webhooks", body, &webhook, e)) return false;
    if (output_as_json(cli, webhook)) return true;
    fprintf(stderr, "Added webhook %s. Its signing secret is shown only now:\n",
            output_field(cli, webhook, "name"));
    puts(output_field(cli, webhook, "secret"));
    return true;
}

bool webhook_list_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"ID", "id"}, {"NAME", "name"}, {"URL", "url"}, {"ONLY THESE EVENTS", "events"}, {0}};
    json_t *webhooks = NULL;
    return client_call(cli, "GET", "/admin/webhooks", NULL, &webhooks, e) &&
           output_table(cli, webhooks, columns, "There are no webhooks.");
}

static bool try_webhook(struct cli *cli, const char *id, json_t **result, struct err *e) {
    const char *path =
        arena_printf(&cli->arena, "%s/test", client_path(cli, "/admin/webhooks/", id));
    return client_call(cli, "POST", path, NULL, result, e);
}

bool webhook_test_run(struct cli *cli, struct err *e) {
    const char *id = cli->words[0];
    json_t *answer = NULL;
    if (!id) {
        if (!client_call(cli, "GET", "/admin/webhooks", NULL, &answer, e)) return false;
        if (json_array_size(answer) != 1)
            return fail_usage(cli, e, "name the webhook by its name or id from `webhook list`");
        id = output_field(cli, json_array_get(answer, 0), "id");
    }
    return try_webhook(cli, id, &answer, e) &&
           output_done(cli, answer, "The receiver accepted the test event.");
}

bool webhook_remove_run(struct cli *cli, struct err *e) {
    json_t *nothing = NULL;
    return client_call(cli, "DELETE", client_path(cli, "/admin/webhooks/", cli->words[0]), NULL,
                       &nothing, e) &&
           output_done(cli, nothing, "The webhook is removed, with its undelivered events.");
}

bool alert_test_run(struct cli *cli, struct err *e) {
    json_t *answer = NULL;
    return client_call(cli, "POST", "/admin/alerts/test", NULL, &answer, e) &&
           output_done(cli, answer, "The test alert was accepted.");
}
