/* `generate`: the man page and the commented config file, from the tables of commands and
 * settings, so that neither can fall behind the program. */
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/release.h"
#include "base/text.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/config.h"
#include "cmd/cli/output.h"

#define SERVICE_DATA "/var/lib/sleetgarden"
#define COMMENT_WIDTH 80

/* One line of roff, in which `quoted` words are bold. */
static void add_line(struct buffer *page, const char *text) {
    bool is_bold = false;
    if (*text == '.' || *text == '\'') buffer_add_text(page, "\\&");
    for (; *text; text++) {
        if (*text == '`') {
            is_bold = !is_bold;
            buffer_add_text(page, is_bold ? "\\fB" : "\\fR");
        } else if (*text == '-' || *text == '\\') {
            buffer_add_text(page, *text == '-' ? "\\-" : "\\e");
        } else {
            buffer_add(page, text, 1);
        }
    }
    buffer_add_text(page, "\n");
}

static void add_section(struct buffer *page, const char *title, const char *text) {
    buffer_printf(page, ".SH %s\n", title);
    if (text) add_line(page, text);
}

static void add_item(struct buffer *page, const char *term, const char *meaning) {
    buffer_add_text(page, ".TP\n");
    add_line(page, term);
    add_line(page, meaning);
}

static void add_options(struct buffer *page) {
    add_section(page, "OPTIONS", NULL);
    add_item(page, "`--data` DIR", "The data folder.");
    add_item(page, "`--config` FILE", "The config file, in place of " SYSTEM_CONFIG ".");
    add_item(page, "`--set` KEY=VALUE", "One setting. It may be repeated.");
    add_item(page, "`--json`", "Print one JSON object, with the result under \"data\".");
    add_item(page, "`--help`, `--version`", "Print the usage, or the release's number.");
}

static void write_man_page(struct arena *a, struct buffer *page) {
    buffer_add_text(page, ".TH SLEETGARDEN 1 \"\" \"Sleetgarden " SLEETGARDEN_VERSION "\"\n"
                          ".nh\n.ad l\n");
    add_section(page, "NAME", "sleetgarden - a self-hosted photo inbox and gallery");
    add_section(page, "SYNOPSIS", "`sleetgarden` " HELP_SYNOPSIS);
    add_section(page, "DESCRIPTION",
                "Sleetgarden takes photos from browsers, phones and scripts, scans each for "
                "malware, makes its thumbnails in a sandbox, and keeps it all in one data folder. "
                "`serve` runs it; the other commands look after a library. For the library of the "
                "systemd service, run them with `sudo`.");
    add_options(page);

    add_section(page, "COMMANDS", NULL);
    for (const struct command *c = commands; c->name; c++) {
        add_item(page, text_trim(arena_printf(a, "`%s` %s", c->name, c->usage)), c->summary);
    }
    add_section(page, "SETTINGS",
                "Each is shown with its default. Later wins: the default, a line of the config "
                "file, the variable `SLEETGARDEN_`KEY, and `--set`.");
    for (const struct setting *s = setting_table; s->key; s++) {
        add_item(page, arena_printf(a, "`%s` = %s", s->key, s->fallback), s->help);
    }

    add_section(page, "EXIT STATUS", "0 done, 1 failed or found a fault, 2 wrong usage.");
    add_section(page, "FILES", NULL);
    add_item(page, SYSTEM_CONFIG, "The config file.");
    add_item(page, SERVICE_DATA, "The service's library. Removing the package leaves it.");
    add_section(page, "SEE ALSO",
                "`freshclam`(1), and the manual in share/doc/sleetgarden under the prefix of the "
                "installation.");
}

static void add_comment(struct buffer *file, const char *text) {
    buffer_add_text(file, "\n");
    output_wrap(file, (struct paragraph){"#", "#", COMMENT_WIDTH}, text);
}

static void write_config(struct buffer *file) {
    buffer_add_text(
        file, "# Sleetgarden's settings, each with its default. To change one, uncomment it,\n"
              "# and then run: sudo systemctl restart sleetgarden\n"
              "# Sizes are written 25M or 16G, and durations 30s, 2m, 24h or 30d.\n");
    for (const struct setting *s = setting_table; s->key; s++) {
        add_comment(file, s->help);
        if (text_equal(s->key, "data")) {
            buffer_add_text(file, "data = " SERVICE_DATA "\n");
        } else {
            buffer_printf(file, "#%s = %s\n", s->key, s->fallback);
        }
    }
}

bool generate_run(struct cli *cli, struct err *e) {
    struct buffer text = {0};
    if (text_equal(cli->words[0], "man")) write_man_page(&cli->arena, &text);
    if (text_equal(cli->words[0], "config")) write_config(&text);
    if (!text.bytes) return fail_usage(cli, e, "say man or config");

    json_t *json = json_string(text.bytes);
    if (!output_as_json(cli, json)) fputs(text.bytes, stdout);
    json_decref(json);
    buffer_release(&text);
    return true;
}
