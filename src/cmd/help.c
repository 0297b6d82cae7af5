/* --help: for one command, for a group such as `user`, or for everything. */
#include "cmd/help.h"

#include <stdio.h>

#include "base/text.h"

const char *help_of_setting(const struct setting *setting) {
    return setting->help ? setting->help : "Reserved; it has no effect yet.";
}

void help_print(const struct cli *cli) {
    const char *prefix = cli->command ? cli->command->name : cli->words[0];
    puts("usage: sleetgarden " HELP_SYNOPSIS "\n");
    for (const struct command *c = commands; c->name; c++) {
        if (prefix && !text_after(c->name, prefix)) continue;
        printf("  %s%s%s\n      %s\n", c->name, *c->usage ? " " : "", c->usage, c->summary);
    }
    if (prefix) return;
    puts("\nCommands work whether or not the server runs. With --json, standard output is one\n"
         "{\"data\": ...}. Exit status: 0 done, 1 failed or found a fault, 2 wrong usage.");
}
