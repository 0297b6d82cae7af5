/* What commands print. Users' text is repaired first, so it cannot drive the terminal. */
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

/* The columns end with a NULL title. It returns true, to end a chain; so does the next. */
bool output_table(struct cli *cli, json_t *rows, const struct column *columns,
                  const char *if_empty);

/* The data with --json, else the sentence. */
PRINTF_LIKE(3, 4) bool output_done(struct cli *cli, json_t *data, const char *format, ...);

struct paragraph {
    const char *lead;   /* starts the first line */
    const char *margin; /* starts the others */
    size_t width;
};

/* A command in `quotes` is never broken, so that it can be copied. */
void output_wrap(struct buffer *out, struct paragraph shape, const char *text);
void output_paragraph(struct paragraph shape, const char *text);
void output_warning(const char *message);
