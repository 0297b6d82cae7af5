/* `settings`: lists every setting, or tells whether one is set. */
#include <string.h>

#include "base/text.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

/* Every type that can be `none` begins with a pointer or a count, which is then zero. */
static bool is_none(const struct settings *settings, const struct setting *setting) {
    size_t first = 0;
    memcpy(&first, (const char *)settings + setting->offset, sizeof first);
    return first == 0;
}

/* `--is-set` is for scripts, and for the systemd unit that makes backups only if backup_dir is
 * set. */
static bool tell_if_set(struct cli *cli, const char *key, struct err *e) {
    const struct setting *setting = setting_table;
    while (setting->key && !text_equal(setting->key, key)) setting++;
    if (!setting->key) return fail_usage(cli, e, "there is no setting \"%s\"", key);

    bool is_set = text_equal(setting->fallback, "none")
                      ? !is_none(&cli->settings, setting)
                      : cli->settings.is_given[setting - setting_table];
    if (!is_set) cli->exit_status = EXIT_FAILED;
    output_as_json(cli, json_boolean(is_set));
    return true;
}

bool settings_run(struct cli *cli, struct err *e) {
    if (cli_flag(cli, "--is-set")) return tell_if_set(cli, cli_flag(cli, "--is-set"), e);

    static const struct column columns[] = {
        {"KEY", "key"}, {"DEFAULT", "default"}, {"MEANING", "help"}, {0}};
    json_t *rows = json_array();
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        json_array_append_new(rows, json_pack("{ss ss ss}", "key", setting->key, "default",
                                              setting->fallback, "help", setting->help));
    }
    output_table(cli, rows, columns, "");
    json_decref(rows);
    return true;
}
