/* Gives an admin the name and the owner of whatever an id stands for. Dead letters, the audit
 * trail, a photo's history and the findings of fsck all carry them in a field "about":
 *
 *     {"kind": "photo", "id": "...", "name": "heron.jpg", "owner": "ann", "sender": "Gus"}
 *
 * `kind` is photo, album, link, token, issue or webhook. `sender` is the guest who sent the file.
 */
#pragma once

#include "store/db/db.h"

/* Sets *about to that JSON as text, or to NULL if the id is unknown. The id may end a longer text,
 * as in "webhook:ID", "upload ID" or a storage key. An upload, a file's hash and a dead letter each
 * stand for their photo, and a dead letter that has none for its webhook. */
MUST_USE bool names_find(struct db *db, const char *subject, const char **about, struct err *e);

/* The same as a value, which is JSON's null if the id is unknown. */
MUST_USE bool names_to_json(struct db *db, const char *subject, json_t **about, struct err *e);

/* Adds "about" to the object. */
MUST_USE bool names_add(struct db *db, json_t *object, const char *subject, struct err *e);

#define NAMES_FOUND_MAX 100

/* The "about" and the "createdAt" of each photo that has a file of that name, whatever its owner,
 * newest first. It reads a whole index, so it is only for an admin's own search. */
MUST_USE bool names_find_files(struct db *db, const char *filename, json_t **photos, struct err *e);
