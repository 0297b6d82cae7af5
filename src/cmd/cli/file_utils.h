/* Reads and writes the user's own files, outside the data folder. Every call blocks, and errors
 * name the path. */
#pragma once

#include <jansson.h>

#include "base/digest.h"
#include "cmd/cli/client.h"

struct file_digest {
    struct hash sha256;
    int64_t size_bytes;
};

/* ERR_NOT_FOUND unless it is a regular file. */
MUST_USE bool file_open(const char *path, int *fd, struct err *e);
MUST_USE bool file_digest(const char *path, struct file_digest *digest, struct err *e);

/* ERR_CHECKSUM if the file holds other bytes. */
MUST_USE bool file_check(const char *path, const char *sha256, struct err *e);
int64_t file_size(const char *path); /* -1 unless it is a regular file. */

/* Each of these writes under a temporary name in the same folder, syncs, and renames, so the file
 * is whole or absent. The new name is durable only after file_system_sync. They fail with
 * ERR_CHECKSUM unless `sha256` is NULL or the hash of the bytes. `digest` may be NULL. */
#define FILE_DRAFT_NAME ".sleetgarden-part"
MUST_USE bool file_download(struct cli *cli, const char *route, const char *path,
                            const char *sha256, struct file_digest *digest, struct err *e);
MUST_USE bool file_copy(int fd, const char *path, const char *sha256, struct file_digest *digest,
                        struct err *e); /* Closes fd. */
MUST_USE bool file_write(const char *path, const void *bytes, size_t size, struct err *e);
MUST_USE bool file_write_json(const char *path, const json_t *json, struct err *e);

/* Makes the folders that lead to `path` from the one that its first `root_length` bytes name. */
MUST_USE bool file_make_parents(const char *path, size_t root_length, struct err *e);

bool file_is_in_library(const struct cli *cli, const char *path);

/* Waits until no other command has the folder, and keeps it until *lock_fd is closed. */
MUST_USE bool folder_lock(const char *path, int *lock_fd, struct err *e);

/* The same for a folder to write to, which is made if it is missing. */
MUST_USE bool folder_claim(struct cli *cli, const char *path, int *lock_fd, struct err *e);

/* Lists all names in a folder, sorted and ending with NULL. */
MUST_USE bool folder_list(const char *path, struct arena *a, const char ***names, struct err *e);

void folder_discard(const char *path); /* Removes as much of it as it can. */
/* Syncs the whole file system that holds the path. */
MUST_USE bool file_system_sync(const char *path, struct err *e);
MUST_USE bool file_move(const char *from, const char *to, struct err *e);
