/* `migrate`: opening the library is what migrates it, so there is only the result to show. */
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

bool migrate_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {{"MIGRATION", "name"}, {"APPLIED", "appliedAt"}, {0}};
    json_t *migrations = NULL;
    return client_call(cli, "GET", "/admin/migrations", NULL, &migrations, e) &&
           output_table(cli, migrations, columns, "");
}
