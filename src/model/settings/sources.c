/* Reads settings from the config file and from the environment. */
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "model/settings/settings.h"

#define NOT_TEXT "this is not UTF-8 text; save the file as UTF-8"

struct reading {
    struct settings *settings;
    FILE *file;
    int line;
    int fault_line;
    struct err fault;
};

/* As fgets, but it gives the length, which a NUL would hide. */
static size_t read_line(FILE *file, char *line, size_t capacity) {
    size_t length = 0;
    for (int c = 0; c != '\n' && length + 1 < capacity && (c = getc(file)) != EOF;) {
        line[length++] = (char)c;
    }
    line[length] = '\0';
    return length;
}

/* Turns tabs and no-break spaces, which come with text copied from a web page, into plain spaces.
 * It also removes the indentation, since inih would take an indented line as a continuation. */
static char *normalise_spaces(char *line) {
    char *to = line;
    for (const char *from = line; *from; from++) {
        bool is_no_break = text_after(from, "\u00a0");
        from += is_no_break;
        bool is_space = is_no_break || *from == ' ' || *from == '\t';
        if (!is_space || to > line) *to++ = (char)(is_space ? ' ' : *from);
    }
    *to = '\0';
    return line;
}

/* Gives inih its next line. It refuses a line that is too long, which inih would cut in two. */
static char *next_line(char *line, int capacity, void *context) {
    struct reading *reading = context;
    size_t length = reading->fault_line ? 0 : read_line(reading->file, line, (size_t)capacity);
    if (length == 0) return NULL;
    reading->line++;

    if (strlen(line) != length) {
        err_set(&reading->fault, ERR_INVALID, NOT_TEXT);
    } else if (strcspn(line, "\r") + 2 < length) {
        err_set(&reading->fault, ERR_INVALID, "lines end in a bare CR; save them with LF or CRLF");
    } else if (line[length - 1] != '\n' && !feof(reading->file)) {
        err_set(&reading->fault, ERR_INVALID, "a line may have at most %d bytes", capacity - 2);
    } else {
        return normalise_spaces(line);
    }
    reading->fault_line = reading->line;
    return NULL;
}

/* A comment starts with # or ; at the start of the text or after a space. */
static char *cut_comment(char *text) {
    char *at = text;
    while (*at && !(strchr("#;", *at) && (at == text || at[-1] == ' '))) at++;
    *at = '\0';
    return text_trim(text);
}

/* Takes off a pair of quotes and a comment. NULL if the quotes are curly or do not pair up. */
static char *bare_value(char *value) {
    if (text_after(value, "“") || text_after(value, "‘")) return NULL;
    if (*value != '"' && *value != '\'') return cut_comment(value);
    char *closing = strchr(value + 1, *value);
    if (!closing || *cut_comment(closing + 1)) return NULL;
    *closing = '\0';
    return value + 1;
}

static bool set_from_line(struct settings *s, const char *key, const char *value, struct err *e) {
    const char *bare = bare_value(arena_text(&s->arena, value));
    if (!bare) return fail(e, ERR_INVALID, "put one pair of straight quotes around the value");
    if (!text_equal(bare, text_repair(&s->arena, bare, SIZE_MAX))) {
        return fail(e, ERR_INVALID, NOT_TEXT);
    }
    return settings_set(s, key, bare, e);
}

static int on_pair(void *context, UNUSED const char *section, const char *key, const char *value) {
    struct reading *reading = context;
    if (set_from_line(reading->settings, key, value, &reading->fault)) return 1;
    reading->fault_line = reading->line;
    return 0;
}

bool settings_read_file(struct settings *s, const char *path, struct err *e) {
    struct reading reading = {.settings = s, .file = fopen(path, "re")};
    if (!reading.file) return fail_errno(e, "cannot open the config file %s", path);
    ini_max_line = 4096;
    ini_allow_inline_comments = false; /* it would cut inside quotes too */
    int bad_line = ini_parse_stream(next_line, &reading, on_pair, &reading);
    bool is_read = !ferror(reading.file) || fail_errno(e, "cannot read the config file %s", path);
    fclose(reading.file);

    if (bad_line != 0 && bad_line != reading.fault_line) {
        return fail(e, ERR_INVALID, "%s, line %d: expected \"key = value\"", path, bad_line);
    }
    if (reading.fault_line) {
        return fail(e, ERR_INVALID, "%s, line %d: %s", path, reading.fault_line,
                    reading.fault.text);
    }
    return is_read;
}

bool settings_read_environment(struct settings *s, char *const *variables, struct err *e) {
    for (; *variables; variables++) {
        char *value = arena_text(&s->arena, text_after(*variables, "SLEETGARDEN_"));
        const char *key = strsep(&value, "=");
        if (value && !settings_set(s, key, value, e)) {
            return fail(e, ERR_INVALID, "SLEETGARDEN_%s: %s", key, e->text);
        }
    }
    return true;
}
