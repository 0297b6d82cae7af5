#include "cmd/cli/help.h"

#include <stdio.h>

#include "base/text.h"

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
