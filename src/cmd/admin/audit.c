/* `audit`: who did what. */
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

bool audit_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"WHEN", "at"},    {"WHO", "actor"},  {"WHAT", "action"},
        {"TO", "subject"}, {"WHY", "reason"}, {0},
    };
    int64_t limit = 100;
    json_t *entries = NULL;
    return cli_limit(cli, &limit, e) && client_list(cli, "/admin/audit", limit, &entries, e) &&
           output_table(cli, entries, columns, "Nothing is on record.");
}
