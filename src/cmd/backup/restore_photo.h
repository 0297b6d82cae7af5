/* Sends one photo of a snapshot to the library, with its versions and its companions. */
#pragma once

#include "cmd/backup/restore_selection.h"

struct photo_restorer {
    struct cli *cli;
    const struct selection *selection;
    bool is_dry_run;
    bool is_new_account; /* in a dry run: the account does not exist, so it has no photo */

    json_int_t restored; /* these three count photos */
    json_int_t untrashed;
    json_int_t present;
    json_int_t files;
    json_int_t size_bytes;
    json_t *left_out; /* an array of {photoId, filename, problem} */
};

/* `item` is one of the selection's photos. *library_id is its id in the library, in the command's
 * arena, or NULL if it was left out. A fault of one file is noted in `left_out`; a fault that would
 * hit the next photo too, such as a full disk, fails the call. */
MUST_USE bool restore_photo(struct photo_restorer *r, const json_t *item, const char **library_id,
                            struct err *e);

/* For a photo of another account in an album: it is looked up, and never brought back. */
MUST_USE bool restore_find_photo(struct photo_restorer *r, const json_t *item,
                                 const char **library_id, struct err *e);
