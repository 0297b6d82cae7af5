/* Finds what --photo, --album and --user of `restore` name in a backup, and implements `restore
 * --list`. */
#pragma once

#include "cmd/backup/repo.h"

enum selection_kind { SELECT_ALL, SELECT_ACCOUNT, SELECT_ALBUM, SELECT_PHOTO };

/* The arrays are those of store/maintenance/snapshot_items.h. */
struct selection {
    enum selection_kind kind;
    const char *repo;
    struct snapshot_names names;
    const char *snapshot;
    struct db *db; /* the snapshot's, checked against its manifest */
    json_t *accounts;
    json_t *albums;
    json_t *photos;
};

enum selection_kind selection_kind_of(const struct cli *cli);

/* Takes --snapshot, or else the newest snapshot that has what the flags name. Close the selection
 * also after a failure. */
MUST_USE bool selection_open(struct cli *cli, struct selection *s, struct err *e);
void selection_close(struct selection *s);

/* Prints the candidates and fails, if a name fits several photos or albums. */
MUST_USE bool selection_check_unique(struct cli *cli, const struct selection *s, struct err *e);

command_fn restore_list_run;
