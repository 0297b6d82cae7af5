/* Prints the field "about", in which the server names what an id stands for. */
#pragma once

#include "cmd/cli/output.h"

/* As "heron.jpg of ann, sent by Gus" or "token Phone of ann". Where the row has no "about", it
 * gives the field `fallback`. */
const char *names_text(struct cli *cli, json_t *row, const char *fallback);

/* output_table for rows that have "about", which a column of that field shows as names_text. If
 * `id_field` is not NULL, the column starts with that field, so that it can be given to a command.
 */
bool names_table(struct cli *cli, json_t *rows, const struct column *columns, const char *id_field,
                 const char *if_empty);
