/* The folder of a backup, as the library remembers it. An unmounted disk looks just like a first
 * backup, so `backup` starts none in a place where this library has had one. */
#pragma once

#include "cmd/cli/cli.h"

/* The texts are valid UTF-8, for comparing and showing. They are not for opening. */
struct backup_place {
    const char *path;        /* absolute, with its links as they were given */
    const char *real_path;   /* with its links followed, as far as it exists */
    const char *mount_point; /* of its disk; NULL if that is the library's or the system's */
};

struct backup_place backup_place_of(struct cli *cli, const char *folder);

/* Fails if the folder's backup or its disk has vanished. It creates nothing. */
MUST_USE bool backup_place_check(struct cli *cli, const char *folder, struct err *e);

MUST_USE bool backup_place_remember(struct cli *cli, const struct backup_place *place,
                                    struct err *e);
