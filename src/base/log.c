#include "base/log.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"

#define VALUE_MAX_BYTES 1000

const char *const log_level_names[LOG_LEVEL_COUNT] = {"debug", "info", "warn", "error"};

static enum log_level least_level = LOG_INFO;

void log_set_level(enum log_level least) {
    least_level = least;
}

void log_write(enum log_level level, const char *message, const struct log_field *fields,
               size_t count) {
    if (level < least_level) return;

    struct arena arena = {0};
    json_t *entry = json_pack("{ss ss ss}", "time", clock_rfc3339(clock_wall_ms()).text, "level",
                              log_level_names[level], "message", message);
    for (const struct log_field *field = fields; field < fields + count; field++) {
        if (!field->name) continue;
        json_t *value = field->text ? json_string(text_repair(&arena, field->text, VALUE_MAX_BYTES))
                                    : json_integer(field->number);
        json_object_set_new(entry, field->name, value);
    }

    char *line = json_dumps(entry, JSON_COMPACT);
    if (line) fprintf(stderr, "%s\n", line);
    free(line);
    json_decref(entry);
    arena_release(&arena);
}
