/* What the files of `doctor` share. Each check reports at least one line. */
#pragma once

#include "cmd/cli/cli.h"

struct doctor {
    struct cli *cli;
    struct arena *arena;
    const struct settings *settings;
    json_t *findings;
    const char *check; /* the one that is running */

    int folder_fd;    /* the data folder, or -1 */
    bool has_library; /* whether that folder holds a library */
    bool can_open;
    struct library_faults *faults; /* found by the first check that needs them */
    json_t *status;                /* the running server's, or NULL */
};

/* Each adds a line to the report. A warning is a risk. A fault stops work, or can lose or expose
 * photos. Both say how to fix it. */
void doctor_pass(struct doctor *d, const char *finding);
void doctor_warn(struct doctor *d, const char *finding, const char *fix);
void doctor_fault(struct doctor *d, const char *finding, const char *fix);
#define SAY(d, ...) arena_printf((d)->arena, __VA_ARGS__)

typedef void check_fn(struct doctor *d);

/* folder.c; only with a data folder */
check_fn check_permissions, check_disk, check_file_system;

/* faults.c; only with a library that can be opened */
check_fn check_database, check_files, check_last_backup;

/* workers.c */
check_fn check_confinement, check_scanner, check_decoders;

/* playback.c */
check_fn check_playback;

/* text.c */
check_fn check_documents, check_ocr;

/* setup.c */
check_fn check_signatures, check_memory, check_proxy, check_backups, check_watching;

/* updates.c */
check_fn check_updates;
