/* A backup folder:
 *
 *     files/ab/SHA256                 every upload that any snapshot needs, once
 *     snapshots/000007-DATE/          sleetgarden.db, sleetgarden.conf and manifest.json
 *     sleetgarden-unfinished/         a snapshot on its way in or out
 *
 * A snapshot's database is its list of files. It gets its name by one rename, after all that it
 * needs is durable, and files go only after the last snapshot that needs them. */
#pragma once

#include "cmd/cli/file_utils.h"
#include "store/db/copy.h"

#define REPO_CONFIG_FILE "sleetgarden.conf"

struct snapshot {
    const char *folder;
    const char *library_id;
    const char *database_sha256;
    const char *config_sha256; /* NULL if there was no config file */
    const char **missing;      /* hashes of files that the library had lost; ends with NULL */
    const char *place;         /* the backup folder's path when it was taken, or NULL */
    const char *mount_point;   /* as in struct backup_place */
};

char *repo_file(struct arena *a, const char *repo, const char *sha256);
char *repo_database(struct arena *a, const char *repo, const char *name);
char *snapshot_file(struct arena *a, const struct snapshot *s, const char *name);

/* Oldest first. */
struct snapshot_names {
    const char **items;
    size_t count;
};
MUST_USE bool repo_list(struct arena *a, const char *repo, struct snapshot_names *names,
                        struct err *e);

/* The same, but it fails if there is none, or if `wanted` is neither NULL nor among them. */
MUST_USE bool repo_list_to_restore(struct arena *a, const char *repo, const char *wanted,
                                   struct snapshot_names *names, struct err *e);

MUST_USE bool snapshot_time(const char *name, int64_t *time_ms); /* The date in its name. */

/* Reads the snapshot's manifest into `s`. */
MUST_USE bool snapshot_load(struct arena *a, const char *repo, const char *name, struct snapshot *s,
                            struct err *e);

/* Checks the database against the manifest, and lists its files. */
MUST_USE bool snapshot_read(struct arena *a, const struct snapshot *s,
                            struct copy_contents *contents, struct err *e);

/* The caller of the functions below must hold the backup folder's lock. */
MUST_USE bool snapshot_begin(struct arena *a, const char *repo, struct snapshot *s, struct err *e);
MUST_USE bool snapshot_publish(struct arena *a, const char *repo, const struct snapshot *s,
                               const char *name, struct err *e);
MUST_USE bool snapshot_remove(struct arena *a, const char *repo, const char *name, struct err *e);
