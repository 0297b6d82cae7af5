/* Runs libclamav over bytes, and collects what its callbacks and counters say about the run:
 * its result alone is CL_CLEAN after most of its own failures too. */
#pragma once

#include <clamav.h>
#include <stdbool.h>
#include <sys/types.h>

#include "scan/limits.h"
#include "scan/view.h"

#define LARGE_MEMBERS_MAX 32 /* more than fit into what may be unpacked */

struct evidence {
    struct cl_engine *engine;
    struct scan_limits limits;

    /* Of the last call. */
    cl_error_t result;
    bool was_covered; /* every signature was tried on every byte */
    char type[40];    /* what libclamav took the bytes for */

    /* Of all calls so far. */
    bool has_encrypted_member;
    char malware[128];
    char doubt[128]; /* the first alert that is only a guess, a limit or encryption */

    /* Private. */
    unsigned layers_begun;
    unsigned layers_ended;
    unsigned open_members;
    char first_layer_type[40];
    bool lost_large_member;
    size_t large_member_count;
    struct large_member {
        int fd;
        ino_t inode;
        int64_t size;
    } large_members[LARGE_MEMBERS_MAX];
};

/* Once in a process, whose working directory is the scan's temp folder. */
void evidence_init(struct evidence *evidence, struct cl_engine *engine, struct scan_limits limits);

/* Tries every signature on the view, and on all that can be unpacked from it. */
void evidence_scan_view(struct evidence *evidence, const struct view *view);

/* Tries the signatures that apply to any type of file on a text of more than five bytes. */
void evidence_scan_text(struct evidence *evidence, const char *text);

enum folder_state { FOLDER_USABLE, FOLDER_FULL, FOLDER_UNUSABLE };

/* The temp folder, as it is now and as it was during the scans. */
enum folder_state evidence_folder_state(void);
