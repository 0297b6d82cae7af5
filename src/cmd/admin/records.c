/* The commands that only list what the library has on record: `audit`, `migrate` and `watched`. */
#include "cmd/admin/names.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"
#include <stdio.h>

bool audit_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"WHEN", "at"},  {"WHO", "actor"},  {"WHAT", "action"},
        {"TO", "about"}, {"WHY", "reason"}, {0},
    };
    int64_t limit = 100;
    json_t *entries = NULL;
    return cli_limit(cli, &limit, e) && client_list(cli, "/admin/audit", limit, &entries, e) &&
           names_table(cli, entries, columns, "subject", "Nothing is on record.");
}

/* Opening the library is what migrates it, so this command only has the result to show. */
bool migrate_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {{"MIGRATION", "name"}, {"APPLIED", "appliedAt"}, {0}};
    json_t *migrations = NULL;
    return client_call(cli, "GET", "/admin/migrations", NULL, &migrations, e) &&
           output_table(cli, migrations, columns, "");
}

/* Lists the files in the watched folder that did not become photos, with the reason for each. */
bool watched_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {
        {"PATH", "path"}, {"WHY IT IS LEFT OUT", "reason"}, {0}};
    json_t *report = NULL;
    if (!client_call(cli, "GET", "/admin/watched", NULL, &report, e)) return false;
    if (output_as_json(cli, report)) return true;

    json_t *rows = json_object_get(report, "leftOut");
    output_table(cli, rows, columns, "The last scan left nothing out.");
    long long unlisted = field_number(report, "leftOutCount") - (long long)json_array_size(rows);
    if (unlisted > 0) printf("And %lld more.\n", unlisted);
    return true;
}
