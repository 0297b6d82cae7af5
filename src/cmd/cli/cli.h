/* Parses the command line, and holds the state of one run of the program. */
#pragma once

#include <jansson.h>

#include "model/settings/settings.h"

#define HELP_SYNOPSIS "[--data DIR] [--config FILE] [--set KEY=VALUE]... COMMAND [--json]"
#define GLOBAL_FLAGS "[--data DIR] [--config FILE] [--set KEY=VALUE] [--json] [--help] [--version]"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

struct flag {
    const char *name;  /* with its dashes */
    const char *value; /* "" for a flag that takes none */
};

struct cli {
    struct arena arena;
    const struct command *command;
    const char **words; /* the arguments after the command's name; ends with NULL */
    size_t word_count;
    struct flag *flags;
    size_t flag_count;

    struct settings settings;
    struct client *client;
    int exit_status;
};

typedef bool command_fn(struct cli *, struct err *);

struct command {
    const char *name;  /* one word or two */
    const char *usage; /* also the list of the flags that it takes */
    size_t least_words;
    size_t most_words;
    command_fn *run;
    const char *summary;
    bool creates_library;
};
extern const struct command commands[]; /* Ends with a NULL name. */

/* Sorts argv into the command, its words and its flags, which may come in any order. With --help
 * or --version, the command may stay NULL. */
MUST_USE bool cli_parse(struct cli *cli, char **argv, struct err *e);

const char *cli_flag(const struct cli *cli, const char *name); /* The last one's value, or NULL. */

MUST_USE bool cli_limit(struct cli *cli, int64_t *limit, struct err *e); /* --limit, if given. */

/* Like `fail`, for wrong usage: the program prints the usage line and exits with 2. */
#define fail_usage(cli, e, ...) ((cli)->exit_status = EXIT_USAGE, fail(e, ERR_INVALID, __VA_ARGS__))

/* Prints --help for one command, for a group such as `user`, or for all commands. */
void help_print(const struct cli *cli);
