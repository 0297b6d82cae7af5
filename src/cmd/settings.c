/* `settings`: the table of settings. A test holds the manual against it. */
#include "cmd/commands.h"
#include "cmd/output.h"

bool settings_run(struct cli *cli, UNUSED struct err *e) {
    static const struct column columns[] = {
        {"KEY", "key"}, {"DEFAULT", "default"}, {"MEANING", "help"}, {0}};
    json_t *rows = json_array();
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        const char *help = setting->help ? setting->help : "Reserved; it has no effect yet.";
        json_array_append_new(rows, json_pack("{ss ss ss}", "key", setting->key, "default",
                                              setting->fallback, "help", help));
    }
    output_table(cli, rows, columns, "");
    json_decref(rows);
    return true;
}
