/* The rules for bringing photos and albums back from a snapshot into a library that is in use.
 *
 * They come back under their old ids, and versions under their old numbers, so a second restore
 * finds them and adds nothing. Every file is a new upload, and is scanned. Nothing that the library
 * has is replaced. */
#pragma once

#include "app/ingest/commit.h"
#include "app/sharing/albums.h"
#include "model/account.h"

enum restore_photo_state {
    RESTORE_PHOTO_ABSENT,
    RESTORE_PHOTO_PRESENT,
    RESTORE_PHOTO_TRASHED,
    RESTORE_PHOTO_FOREIGN,  /* another account has it now */
    RESTORE_PHOTO_REJECTED, /* the library has its id, but has refused its bytes */
    RESTORE_PHOTO_STATE_COUNT,
};
extern const char *const restore_photo_state_names[RESTORE_PHOTO_STATE_COUNT];

enum restore_file_state {
    RESTORE_FILE_ABSENT,
    RESTORE_FILE_PRESENT,
    RESTORE_FILE_DAMAGED,  /* the library's copy is damaged or missing */
    RESTORE_FILE_CONFLICT, /* adding it would displace a version that the library has */
    RESTORE_FILE_STATE_COUNT,
};
extern const char *const restore_file_state_names[RESTORE_FILE_STATE_COUNT];

struct restore_file {
    int64_t number;
    const char *sha256;
    enum restore_file_state state; /* out */
    struct version found;          /* out: the library's version with these bytes, or zeroed */
};

/* A photo of a snapshot, and what the library has of it. */
struct restore_comparison {
    const char *id;
    const char *parent_id; /* for a companion, its picture's id in the library; else NULL */
    struct restore_file *files;
    size_t file_count; /* at least 1; the current version is first */

    enum restore_photo_state state; /* out */
    const char *library_id;         /* out: differs from `id` if the owner has sent it again */
};

MUST_USE bool restore_compare(struct db *db, const struct user *owner, struct restore_comparison *c,
                              struct err *e);

/* Rehashes the files that restore_compare found present. Blocks on the disk. */
void restore_check_files(struct blobs *blobs, struct restore_comparison *c);

/* The upload of one version. `commit` comes first, so that the steps of an ordinary upload can take
 * this struct for theirs. */
struct restore_upload {
    struct commit commit;
    const char *photo_id;
    const char *parent_id; /* or NULL */
    int64_t number;
    int64_t created_ms;
    bool is_repair; /* the bytes replace a damaged copy of the current version */
};

/* The first version of a photo that arrives makes the photo, and is its current one. */
MUST_USE bool restore_commit_file(struct db *db, struct restore_upload *upload, struct err *e);

/* The owner's edits of a photo, and what was imported for it, as the snapshot has them. */
struct restore_details {
    const char *snapshot_id; /* the photo's id in the snapshot */
    struct annotations edited;
    struct sidecar_values imported;
    struct taken_time time;
    bool is_favourite;
    bool is_detached;
    bool is_trashed;
    const char **album_ids; /* ends with NULL */
};

/* Takes the photo out of the trash, unless the snapshot has it there too. The other details apply
 * once, and only to a photo that was restored or sent again: on a photo that the library had all
 * along, any difference is a later edit. */
MUST_USE bool restore_apply_details(struct db *db, struct version *current,
                                    const struct restore_details *details, struct err *e);

struct restore_member {
    const char *name;
    enum album_role role;
};

struct restore_album {
    const char *id;
    const char *title;
    struct album_details details;
    const char *cover_id;                 /* or NULL */
    const struct restore_member *members; /* ends with a NULL name */
    const char **photo_ids;               /* ends with NULL */
    bool refills;                         /* add the photos even if the album exists */
    bool is_dry_run;

    bool is_new;         /* out */
    int64_t added_count; /* out */
};

/* Makes the album if it is gone, with those of its members who still have an account. A photo is
 * added only if the library has it, and its owner may add to the album. */
MUST_USE bool restore_album(struct db *db, const struct user *owner, struct restore_album *wanted,
                            struct err *e);
