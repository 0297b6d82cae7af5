/* Structured logs: one JSON object a line on standard error, from any thread.
 * Never pass a secret, a signed URL or the name of a user's file.
 *
 *     LOG(LOG_INFO, "upload committed", LOG_TEXT("photoId", id), LOG_INT("bytes", size));
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

enum log_level { LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR, LOG_LEVEL_COUNT };
extern const char *const log_level_names[LOG_LEVEL_COUNT];

struct log_field {
    const char *name; /* NULL leaves the field out */
    const char *text; /* NULL for a number */
    int64_t number;
};

static inline struct log_field log_text_field(const char *name, const char *text) {
    return (struct log_field){.name = text ? name : NULL, .text = text};
}
#define LOG_TEXT(key, value) log_text_field(key, value) /* Left out when the value is NULL. */
#define LOG_INT(key, value) ((struct log_field){.name = (key), .number = (value)})

#define LOG_FIELDS(...) ((const struct log_field[]){{0}, __VA_ARGS__})
#define LOG(level, message, ...) \
    log_write(level, message, LOG_FIELDS(__VA_ARGS__), COUNT(LOG_FIELDS(__VA_ARGS__)))

void log_set_level(enum log_level least); /* Before any thread starts. */
void log_write(enum log_level level, const char *message, const struct log_field *fields,
               size_t count);
