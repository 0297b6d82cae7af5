/* Runs libclamav over bytes, and records what its callbacks and counters show about the run. Its
 * return value is not enough, since that is CL_CLEAN after most of its own failures too. verdict.c
 * turns the evidence into an answer. */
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

    /* These describe the last scan. */
    cl_error_t result;
    bool was_covered; /* every signature was tried on every byte */
    char type[40];    /* what libclamav took the bytes for */

    /* These accumulate over all scans. */
    bool has_encrypted_member;
    char malware[128];
    /* The first alert that is only a guess, or reports a limit or encryption. */
    char heuristic[128];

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

/* Call it only once in a process, whose working directory must be the scan's temp folder. */
void evidence_init(struct evidence *evidence, struct cl_engine *engine, struct scan_limits limits);

/* Tries every signature on the view, and on all that can be unpacked from it. */
void evidence_scan_view(struct evidence *evidence, const struct view *view);

/* Tries the signatures that apply to any type of file on a text of more than five bytes. */
void evidence_scan_text(struct evidence *evidence, const char *text);

enum folder_state { FOLDER_USABLE, FOLDER_FULL, FOLDER_UNUSABLE };

/* Whether the temp folder can be written to now, and had free space throughout the scans. */
enum folder_state evidence_folder_state(void);
