/* Prints the results of commands, as text or as JSON. Text from users goes through text_repair
 * first, so that it cannot send control codes to the terminal. */
#pragma once

#include "base/buffer.h"
#include "cmd/cli/cli.h"

/* With --json, prints {"data": ...} and returns true, so that the caller prints nothing else. */
bool output_as_json(const struct cli *cli, json_t *data);

/* A field as text: "-" for null, "yes" or "no", and a size if its name ends in "Bytes". */
const char *output_field(struct cli *cli, json_t *object, const char *name);

struct column {
    const char *title;
    const char *field;
};

/* `columns` ends with a NULL title. This and output_done always return true, so that they can end a
 * chain of &&. */
bool output_table(struct cli *cli, json_t *rows, const struct column *columns,
                  const char *if_empty);

/* Prints `data` with --json, and otherwise the sentence. */
PRINTF_LIKE(3, 4) bool output_done(struct cli *cli, json_t *data, const char *format, ...);

struct paragraph {
    const char *lead;   /* starts the first line */
    const char *margin; /* starts the others */
    size_t width;
};

/* Wraps the text into lines. A command in `quotes` is never broken, so that it can be copied. */
void output_wrap(struct buffer *out, struct paragraph shape, const char *text);
void output_paragraph(struct paragraph shape, const char *text);
void output_warning(const char *message);
