/* `watched`: what the watched folder holds that the library does not. */
#include <stdio.h>

#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

bool watched_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"PATH", "path"}, {"WHY IT IS LEFT OUT", "reason"}, {0}};
    json_t *report = NULL;
    if (!client_call(cli, "GET", "/admin/watched", NULL, &report, e)) return false;
    if (output_as_json(cli, report)) return true;

    json_t *rows = json_object_get(report, "leftOut");
    output_table(cli, rows, columns, "The last sweep left nothing out.");
    long long unlisted = field_number(report, "leftOutCount") - (long long)json_array_size(rows);
    if (unlisted > 0) printf("And %lld more.\n", unlisted);
    return true;
}
