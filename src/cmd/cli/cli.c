#include "cmd/cli/cli.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

const char *cli_flag(const struct cli *cli, const char *name) {
    for (size_t i = cli->flag_count; i-- > 0;) {
        if (text_equal(cli->flags[i].name, name)) return cli->flags[i].value;
    }
    return NULL;
}

bool cli_limit(struct cli *cli, int64_t *limit, struct err *e) {
    const char *text = cli_flag(cli, "--limit");
    return !text || (text_to_count(text, limit) && *limit > 0) ||
           fail_usage(cli, e, "--limit must be a whole number above 0");
}

/* What follows the flag in a usage line, or NULL if the line does not have it. */
static const char *after_flag(const char *usage, const char *name) {
    for (const char *at = usage; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        if ((at == usage || strchr(" [|", at[-1])) && strchr(" ]|", *after)) return after;
    }
    return NULL;
}

/* Looks the flag up in every usage line. A flag has the same form in all commands that take it. */
static const char *after_flag_anywhere(const char *name) {
    const char *after = after_flag(GLOBAL_FLAGS, name);
    for (const struct command *c = commands; c->name && !after; c++)
        after = after_flag(c->usage, name);
    return after;
}

static bool takes_value(const char *name) {
    const char *after = after_flag_anywhere(name);
    return after && after[0] == ' ' && !strchr("[-|", after[1]);
}

static bool take_flag(struct cli *cli, char ***next, struct err *e) {
    char *value = arena_text(&cli->arena, text_equal(**next, "-h") ? "--help" : **next);
    const char *name = strsep(&value, "=");
    if (takes_value(name) && !value) {
        value = *++*next;
        /* A flag is never taken as a value, or `--reason --dry-run` would start a real run. */
        if (!value || text_after(value, "--")) return fail_usage(cli, e, "%s needs a value", name);
    }
    if (value && !takes_value(name))
        return fail_usage(cli, e, "%s is no flag that takes a value", name);
    cli->flags[cli->flag_count++] = (struct flag){name, value ? value : ""};
    return true;
}

static bool sort_arguments(struct cli *cli, char **argv, struct err *e) {
    size_t count = 0;
    while (argv[count]) count++;
    cli->words = ARENA_ARRAY(&cli->arena, const char *, count + 2);
    cli->flags = ARENA_ARRAY(&cli->arena, struct flag, count + 1);

    bool has_flags = true;
    for (char **next = argv; *next; next++) {
        if (has_flags && text_equal(*next, "--")) {
            has_flags = false;
        } else if (has_flags && (*next)[0] == '-' && (*next)[1]) {
            if (!take_flag(cli, &next, e)) return false;
        } else {
            cli->words[cli->word_count++] = *next;
        }
    }
    return true;
}

static bool find_command(struct cli *cli, struct err *e) {
    const char *one = cli->words[0];
    const char *two = arena_printf(&cli->arena, "%s %s", one, cli->words[1] ? cli->words[1] : "");
    const struct command *nearest = commands;
    size_t least = SIZE_MAX;
    bool is_group = false;
    const struct command *c = commands;
    do {
        size_t distance = text_distance(strchr(c->name, ' ') ? two : one, c->name);
        if (distance < least) nearest = c;
        least = SMALLER(least, distance);
        is_group |= text_after(c->name, two) && !cli->words[1];
    } while ((++c)->name);
    if (least > 0 && is_group) {
        return cli_flag(cli, "--help") ||
               fail_usage(cli, e, "\"%s\" needs a second word; see `sleetgarden %s --help`", one,
                          one);
    }
    if (least > 0) {
        return fail_usage(cli, e, "there is no command \"%s\"; the nearest is \"%s\"",
                          strchr(nearest->name, ' ') && cli->words[1] ? two : one, nearest->name);
    }

    size_t own_words = strchr(nearest->name, ' ') ? 2 : 1;
    cli->command = nearest;
    cli->words += own_words;
    cli->word_count -= own_words;
    return true;
}

/* This runs before the command is looked up, since the value of a misspelt flag would be taken for
 * the command's name. */
static bool check_flags_exist(struct cli *cli, struct err *e) {
    for (const struct flag *flag = cli->flags; flag < cli->flags + cli->flag_count; flag++) {
        if (after_flag_anywhere(flag->name)) continue;
        return fail_usage(cli, e, "there is no flag %s; see `sleetgarden --help`", flag->name);
    }
    return true;
}

static bool check_usage(struct cli *cli, struct err *e) {
    const struct command *command = cli->command;
    for (const struct flag *flag = cli->flags; flag < cli->flags + cli->flag_count; flag++) {
        if (!after_flag(GLOBAL_FLAGS, flag->name) && !after_flag(command->usage, flag->name)) {
            return fail_usage(cli, e, "%s has no flag %s", command->name, flag->name);
        }
    }
    for (const char **word = cli->words; *word; word++) {
        if (!**word) return fail_usage(cli, e, "an argument is empty");
    }
    if (cli->word_count < command->least_words) return fail_usage(cli, e, "an argument is missing");
    return cli->word_count <= command->most_words ||
           fail_usage(cli, e, "unexpected argument \"%s\"", cli->words[command->most_words]);
}

bool cli_parse(struct cli *cli, char **argv, struct err *e) {
    if (!sort_arguments(cli, argv, e)) return false;
    if (text_equal(cli->words[0], "help")) {
        cli->flags[cli->flag_count++] = (struct flag){"--help", ""};
        cli->words++;
        cli->word_count--;
    }
    if (cli_flag(cli, "--version")) return true;
    if (cli_flag(cli, "--help")) return cli->word_count == 0 || find_command(cli, e);
    if (!check_flags_exist(cli, e)) return false;
    if (cli->word_count == 0) return fail_usage(cli, e, "name a command; see `sleetgarden --help`");
    return find_command(cli, e) && check_usage(cli, e);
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
