/* `complete`: what may be typed next, read off the tables of commands and settings. The scripts in
 * contrib/completions/ only pass the words on, and offer files where this offers nothing. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

#define TERMS_MAX 64

/* A word of a usage line: a flag, a PLACEHOLDER or a literal choice. */
struct term {
    const char *text;
    const char *flag; /* the one whose value it is, or NULL */
};

struct completion {
    struct arena *arena;
    const char *partial;
    json_t *suggestions;
    struct term terms[TERMS_MAX];
    size_t term_count;
};

static void suggest(struct completion *c, const char *text) {
    if (!text_after(text, c->partial)) return;
    for (size_t i = 0; i < json_array_size(c->suggestions); i++) {
        if (text_equal(json_string_value(json_array_get(c->suggestions, i)), text)) return;
    }
    json_array_append_new(c->suggestions, json_string(text));
}

/* Splits a usage line into terms. In "--scope read|write --all|ID", `read` and `write` are values
 * of --scope: a space after a flag starts its values, and a bar after a value adds another. */
static void read_usage(struct completion *c, const char *usage) {
    const char *flag = NULL;
    while (*(usage += strspn(usage, " []|")) && c->term_count < TERMS_MAX) {
        size_t length = strcspn(usage, " []|");
        const char *text = arena_copy(c->arena, usage, length);
        usage += length;
        bool is_flag = *text == '-';
        c->terms[c->term_count++] = (struct term){text, is_flag ? NULL : flag};
        if (is_flag) flag = text;
        if (*usage != (is_flag ? ' ' : '|') || usage[1] == '[') flag = NULL;
    }
}

static bool takes_value(const struct completion *c, const char *word) {
    for (size_t i = 0; i < c->term_count; i++) {
        if (text_equal(c->terms[i].flag, word)) return true;
    }
    return false;
}

static const struct command *command_named(const char *name) {
    for (const struct command *command = commands; command->name; command++) {
        if (text_equal(command->name, name)) return command;
    }
    return NULL;
}

static void suggest_commands(struct completion *c, const char *group) {
    for (const struct command *command = commands; command->name; command++) {
        const char *rest = text_after(command->name, group);
        if (rest) suggest(c, arena_copy(c->arena, rest, strcspn(rest, " ")));
    }
}

/* Suggests the values of that flag, or the command's own arguments if `flag` is NULL. */
static void suggest_choices(struct completion *c, const char *flag) {
    for (const struct term *term = c->terms; term < c->terms + c->term_count; term++) {
        if (flag ? !text_equal(term->flag, flag) : term->flag != NULL) continue;
        if (islower((unsigned char)*term->text)) suggest(c, term->text);
        const char *after_key = text_after(term->text, "KEY");
        for (const struct setting *s = setting_table; after_key && s->key; s++) {
            suggest(c, arena_printf(c->arena, "%s%.1s", s->key, after_key));
        }
    }
}

static void complete(struct completion *c, const char *const *words) {
    const struct command *command = NULL;
    const char *group = "";       /* the command's words so far, each with a space after it */
    const char *open_flag = NULL; /* the one whose value comes next */
    read_usage(c, GLOBAL_FLAGS);
    for (; *words; words++) {
        if (open_flag || **words == '-') {
            open_flag = !open_flag && takes_value(c, *words) ? *words : NULL;
        } else if (!command) {
            command = command_named(arena_printf(c->arena, "%s%s", group, *words));
            group = arena_printf(c->arena, "%s%s ", group, *words);
            if (command) read_usage(c, command->usage);
        }
    }

    if (!open_flag && *c->partial == '-') {
        for (size_t i = 0; i < c->term_count; i++) suggest(c, c->terms[i].text);
    } else if (open_flag || command) {
        suggest_choices(c, open_flag);
    } else {
        suggest_commands(c, group);
    }
}

bool complete_run(struct cli *cli, UNUSED struct err *e) {
    const char *partial = cli_flag(cli, "--partial");
    struct completion c = {
        .arena = &cli->arena, .partial = partial ? partial : "", .suggestions = json_array()};
    complete(&c, cli->words);
    bool is_printed = output_as_json(cli, c.suggestions);
    for (size_t i = 0; !is_printed && i < json_array_size(c.suggestions); i++) {
        puts(json_string_value(json_array_get(c.suggestions, i)));
    }
    json_decref(c.suggestions);
    return true;
}
