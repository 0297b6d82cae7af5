/* `explain`: prints one photo's history, and what must happen to it next. */
#include <stdio.h>

#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static void print_version(struct cli *cli, json_t *version) {
    json_t *next = json_object_get(version, "next");
    printf("Version %s is %s", output_field(cli, version, "version"),
           output_field(cli, version, "status"));
    if (json_is_string(json_object_get(version, "reason")))
        printf(" (%s)", output_field(cli, version, "reason"));
    if (!json_is_object(next)) {
        puts(". Nothing more is due.");
        return;
    }
    printf(". Next: the %s %s", output_field(cli, next, "actor"),
           output_field(cli, next, "action"));
    if (json_is_string(json_object_get(next, "at")))
        printf(" at %s", output_field(cli, next, "at"));
    puts(".");
}

bool explain_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {{"WHEN", "at"},       {"VERSION", "version"},
                                            {"WHO", "actor"},     {"WHAT", "what"},
                                            {"DETAIL", "detail"}, {0}};
    const char *path =
        arena_printf(&cli->arena, "%s/history", client_path(cli, "/admin/photos/", cli->words[0]));
    json_t *photo = NULL;
    if (!client_call(cli, "GET", path, NULL, &photo, e)) return false;
    if (output_as_json(cli, photo)) return true;

    json_t *history = json_object_get(photo, "history");
    printf("Photo %s of %s is %s%s.\nCorrelation id: %s\n\n", output_field(cli, photo, "photoId"),
           output_field(cli, photo, "owner"), output_field(cli, photo, "status"),
           json_is_string(json_object_get(photo, "deletedAt")) ? ", and in the trash" : "",
           output_field(cli, json_array_get(history, 0), "correlationId"));
    output_table(cli, history, columns, "");
    putchar('\n');
    json_t *versions = json_object_get(photo, "versions");
    for (size_t i = 0; i < json_array_size(versions); i++)
        print_version(cli, json_array_get(versions, i));
    return true;
}
