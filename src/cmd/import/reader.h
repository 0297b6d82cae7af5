/* Reads files and the members of archives alike, and never changes or unpacks either. Every fault
 * of the source is ERR_INVALID. A zeroed reader is closed. */
#pragma once

#include <sys/stat.h>

#include "cmd/cli/client.h"
#include "cmd/import/item.h"

struct reader {
    const char *archive_path;
    struct archive *archive;
    int64_t position; /* of the current member */

    int fd; /* of the archive or the file, if has_fd */
    bool has_fd;
    struct stat opened;
    int64_t left_bytes;
};

bool name_is_archive(const char *name);

struct member {
    const char *path; /* until the next call; NULL after the last member */
    struct stat info;
    bool is_encrypted;
};

/* Moves on to that member, which must lie ahead. Pass the same pointer for the same archive. */
MUST_USE bool reader_reach(struct reader *reader, const char *path, int64_t position,
                           struct member *member, struct err *e);

/* Members must be asked for in their order. The source fails before it gives the last bytes of a
 * file that has changed meanwhile, or of a member whose checksum is wrong. */
MUST_USE bool reader_take(struct reader *reader, const struct item *item, struct source *source,
                          struct err *e);
void reader_close(struct reader *reader);

MUST_USE bool source_copy_to(struct source source, struct sink sink, struct err *e);
