/* The HTTP client through which commands call the server's routes, over the Unix socket in the data
 * folder. If no server listens there, the first call starts an embedded one (embedded_server.h). */
#pragma once

#include "base/stream.h"
#include "cmd/cli/cli.h"

/* A command that opens the user's own files calls this before any other call. Under root, the
 * library is opened as its owner, as always, but this thread keeps root's access to files. If
 * `pin_fd` is not NULL, the library removes no file until that descriptor is closed. */
MUST_USE bool client_open(struct cli *cli, int *pin_fd, struct err *e);

/* The same for a command that only reads the library, and so works on a disk that is read-only or
 * full. Its server may then run on a copy of the database, in which every write is thrown away. */
MUST_USE bool client_open_to_read(struct cli *cli, int *pin_fd, struct err *e);
bool client_is_on_copy(const struct cli *cli);

/* Sends one request, and takes ownership of `body`, which may be NULL. *data is the answer's
 * "data", or JSON's null, and lives until client_forget or client_close. An error answer becomes
 * `e`. */
MUST_USE bool client_call(struct cli *cli, const char *method, const char *path, json_t *body,
                          json_t **data, struct err *e);

/* Fetches one page or batch. *cursor starts as "", and is NULL after the last. */
MUST_USE bool client_step(struct cli *cli, const char *method, const char *path,
                          const char **cursor, json_t **data, struct err *e);

/* Follows a list's pages, up to `most` items. */
MUST_USE bool client_list(struct cli *cli, const char *path, int64_t most, json_t **items,
                          struct err *e);

MUST_USE bool client_download(struct cli *cli, const char *path, struct sink sink, struct err *e);
MUST_USE bool client_upload(struct cli *cli, const char *path, struct source source, json_t **data,
                            struct err *e);

/* These read a field of a JSON object, and give NULL or 0 if it has no such field. */
const char *field_text(const json_t *object, const char *name);
json_int_t field_number(const json_t *object, const char *name);

void client_forget(struct cli *cli); /* Releases all answers so far; for long loops. */

/* Returns the prefix followed by the percent-encoded text. */
const char *client_path(struct cli *cli, const char *prefix, const char *text);

/* An argument as a JSON string, repaired if it is not UTF-8; null for NULL. */
json_t *client_text(struct cli *cli, const char *text);

/* Stops the embedded server, if there is one, and tells the user if jobs are left waiting for
 * `serve`. */
void client_close(struct cli *cli);
