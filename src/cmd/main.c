/* The entry point of `sleetgarden`: parses the arguments, loads the settings, and runs one
 * command. */
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/release.h"
#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/config.h"

/* The backup unit runs `settings --is-set` as its ExecCondition. systemd takes any status from 1 to
 * 254 as "skip quietly", so a broken config file must give 255 to be noticed. */
#define EXIT_CONDITION_BROKEN 255

static bool run(struct cli *cli, char **argv, struct err *e) {
    if (!cli_parse(cli, argv, e)) return false;
    if (cli_flag(cli, "--version")) {
        puts("sleetgarden " SLEETGARDEN_VERSION);
        return true;
    }
    if (cli_flag(cli, "--help")) {
        help_print(cli);
        return true;
    }
    if (config_load(cli, e)) return cli->command->run(cli, e);
    if (cli_flag(cli, "--is-set")) cli->exit_status = EXIT_CONDITION_BROKEN;
    return false;
}

static void report(struct cli *cli, const struct err *e) {
    fprintf(stderr, "sleetgarden: %s\n", text_repair(&cli->arena, e->text, SIZE_MAX));
    if (cli->exit_status == EXIT_USAGE && cli->command) {
        fprintf(stderr, "usage: sleetgarden %s %s\n", cli->command->name, cli->command->usage);
    }
    if (cli->exit_status == EXIT_DONE) cli->exit_status = EXIT_FAILED;
}

int main(int argc, char **argv) {
    if (argc < 1 || sodium_init() < 0) die("cannot start");
    umask(077);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct cli cli = {0};
    struct err e = {0};
    settings_open(&cli.settings);
    bool ok = run(&cli, argv + 1, &e) && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                                          fail_errno(&e, "cannot write the output"));
    if (!ok) report(&cli, &e);

    client_close(&cli);
    settings_close(&cli.settings);
    arena_release(&cli.arena);
    return cli.exit_status;
}
