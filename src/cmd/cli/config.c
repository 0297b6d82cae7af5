#include "cmd/cli/config.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/replica/bucket.h"
#include "base/text.h"
#include "cmd/cli/machine.h"
#include "publish/oidc/provider.h"
#include "publish/publisher.h"

#define SMALL_MACHINE_BYTES (4 * GIB)
#define WORKERS_MAX 256

static bool apply_flags(struct cli *cli, struct err *e) {
    for (const struct flag *flag = cli->flags; flag < cli->flags + cli->flag_count; flag++) {
        if (text_equal(flag->name, "--data")) {
            if (!*flag->value) return fail_usage(cli, e, "--data needs a folder");
            cli->settings.data = flag->value;
        }
        if (!text_equal(flag->name, "--set")) continue;
        char *value = arena_text(&cli->arena, flag->value);
        const char *key = strsep(&value, "=");
        if (!value) return fail_usage(cli, e, "--set needs KEY=VALUE");
        if (!settings_set(&cli->settings, key, value, e)) {
            cli->exit_status = EXIT_USAGE;
            return fail(e, ERR_INVALID, "--set: %s", e->text);
        }
    }
    return true;
}

static const char *home_folder(void) {
    const char *home = getenv("HOME");
    const struct passwd *account = home && *home ? NULL : getpwuid(getuid());
    return account ? account->pw_dir : home;
}

static bool resolve_data_folder(struct settings *s, struct err *e) {
    const char *data_home = getenv("XDG_DATA_HOME");
    if (!s->data && text_after(data_home, "/")) {
        s->data = arena_printf(&s->arena, "%s/sleetgarden", data_home);
    }
    if (!s->data) s->data = "~/.local/share/sleetgarden";
    if (text_after(s->data, "~/")) {
        const char *home = home_folder();
        if (!home) return fail(e, ERR_INVALID, "there is no home folder; give --data DIR");
        s->data = arena_printf(&s->arena, "%s%s", home, s->data + 1);
    }
    if (s->data[0] != '/') {
        char *here = getcwd(NULL, 0);
        if (!here) return fail_errno(e, "cannot tell the current folder");
        s->data = arena_printf(&s->arena, "%s/%s", here, s->data);
        free(here);
    }
    return true;
}

/* render_memory stays SETTING_AUTO, because it follows the signatures; see render_memory_of(). */
static void resolve_auto_settings(struct settings *s) {
    if (s->workers == SETTING_AUTO) s->workers = uv_available_parallelism();
    s->workers = SMALLER(s->workers, WORKERS_MAX);
    if (s->scanner_idle_ms == SETTING_AUTO)
        s->scanner_idle_ms =
            machine_memory_bytes() < SMALL_MACHINE_BYTES ? 15 * MINUTE_MS : SETTING_NEVER;
}

static bool check_url(const char *key, enum adapter adapter, const char *url, struct err *e) {
    return !url || publisher_check_url(adapter, url, e) ||
           fail(e, ERR_INVALID, "%s: %s", key, e->text);
}

const char *config_file(const struct cli *cli) {
    const char *file = cli_flag(cli, "--config");
    return file || access(SYSTEM_CONFIG, R_OK) != 0 ? file : SYSTEM_CONFIG;
}

/* The system's config file may hold secrets, so not everyone can read it. That is fine for a user
 * who names a data folder of their own. For any other it is an error, so that a forgotten `sudo`
 * does not quietly start a second library in their home folder. */
static bool read_file(struct cli *cli, struct err *e) {
    const char *file = config_file(cli);
    if (file) return settings_read_file(&cli->settings, file, e);
    return access(SYSTEM_CONFIG, F_OK) != 0 || cli_flag(cli, "--data") ||
           getenv("SLEETGARDEN_DATA") ||
           fail(e, ERR_DENIED,
                "you may not read " SYSTEM_CONFIG "; use sudo for the service's library, or name "
                "one of your own with --data");
}

bool config_load(struct cli *cli, struct err *e) {
    struct settings *s = &cli->settings;
    if (!read_file(cli, e) || !settings_read_environment(s, environ, e) || !apply_flags(cli, e) ||
        !resolve_data_folder(s, e)) {
        return false;
    }
    if (s->cdn_url && !s->cdn_secret)
        return fail(e, ERR_INVALID, "cdn_url needs cdn_secret; `openssl rand -hex 32` makes one");
    resolve_auto_settings(s);
    return oidc_check_settings(s, e) && bucket_check_settings(s, e) &&
           check_url("alert_url", ADAPTER_ALERT, s->alert_url, e) &&
           check_url("redis_url", ADAPTER_REDIS, s->redis_url, e);
}
