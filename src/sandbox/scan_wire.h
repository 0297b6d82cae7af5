/* The interface between the server and sleetgarden-scan, whose arguments are
 *
 *     --any-signatures|--official-signatures SCRATCH_DIR CERTS_DIR [SIGNATURE_DIR...]
 *
 * An empty CERTS_DIR means libclamav's usual one.
 * A job is a file and an empty folder; there is no request. */
#pragma once

#include <stdint.h>

#define SCAN_OPTION_ANY "--any-signatures"
#define SCAN_OPTION_OFFICIAL "--official-signatures"

/* Begins the name of everything in SCRATCH_DIR. The server removes nothing else there, since an
 * admin may have linked that folder to one on another disk, which holds other files. */
#define SCRATCH_PREFIX "sleetgarden-scan-"

/* The body of the scanner's MESSAGE_READY, which describes the signatures that it has loaded. */
struct scan_greeting {
    uint32_t signatures_built_s; /* Unix time of the newest database; 0 if none has a date */
    uint32_t has_official_signatures;
    char signatures[160];
};

enum scan_outcome {
    SCAN_CLEAN = 1,   /* not 0, so that an answer of zeros does not count as clean */
    SCAN_INFECTED,    /* text: the malware's name */
    SCAN_UNSCANNABLE, /* text: why */
    SCAN_OUT_OF_MEMORY,
    SCAN_FOLDER_FULL,
    SCAN_FOLDER_UNUSABLE,
};

struct scan_answer {
    uint32_t outcome;
    uint32_t was_in_windows; /* the file was too large to be scanned in one piece */
    char text[128];
};
