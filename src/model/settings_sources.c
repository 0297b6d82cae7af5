/* The config file and the environment. */
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "model/settings.h"

struct reading {
    struct settings *settings;
    FILE *file;
    int line;
    int fault_line;
    struct err fault;
};

/* inih would cut a long line in two and take an indented one as a continuation. */
static char *next_line(char *line, int capacity, void *context) {
    struct reading *reading = context;
    long start = ftell(reading->file);
    if (reading->fault_line || !fgets(line, capacity, reading->file)) return NULL;
    reading->line++;

    size_t length = strlen(line);
    if (start >= 0 && ftell(reading->file) - start != (long)length) {
        err_set(&reading->fault, ERR_INVALID, "this is not UTF-8 text; save the file as UTF-8");
    } else if (line[length - 1] != '\n' && !feof(reading->file)) {
        err_set(&reading->fault, ERR_INVALID, "a line may have at most %d bytes", capacity - 2);
    } else if (strchr(line, '\r') && strchr(line, '\r') < line + length - 2) {
        err_set(&reading->fault, ERR_INVALID, "lines end in a bare CR; save them with LF or CRLF");
    } else {
        size_t indent = strspn(line, " \t");
        return memmove(line, line + indent, length - indent + 1);
    }
    reading->fault_line = reading->line;
    return NULL;
}

/* Takes off a pair of quotes, or else a comment that starts with " #". */
static char *bare_value(char *value) {
    char *closing = *value == '"' || *value == '\'' ? strrchr(value, *value) : NULL;
    if (closing && closing > value) {
        const char *rest = closing + 1 + strspn(closing + 1, " \t");
        if (*rest && *rest != '#') return value;
        *closing = '\0';
        return value + 1;
    }
    for (char *at = value; *at; at++) {
        if (*at == '#' && (at == value || at[-1] == ' ' || at[-1] == '\t')) *at = '\0';
        if (!*at) break;
    }
    return value;
}

static int on_pair(void *context, UNUSED const char *section, const char *key, const char *value) {
    struct reading *reading = context;
    char *bare = bare_value(arena_text(&reading->settings->arena, value));
    if (settings_set(reading->settings, key, bare, &reading->fault)) return 1;
    reading->fault_line = reading->line;
    return 0;
}

bool settings_read_file(struct settings *s, const char *path, struct err *e) {
    struct reading reading = {.settings = s, .file = fopen(path, "re")};
    if (!reading.file) return fail_errno(e, "cannot open the config file %s", path);
    ini_max_line = 4096;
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
