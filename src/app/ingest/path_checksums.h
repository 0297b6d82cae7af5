/* Computes the MD5 and SHA-1 of a WebDAV file that was stored without them. It takes three steps:
 * begin (on a reader), hash (on the disk pool, repeated until it is done), and save (on the
 * writer). */
#pragma once

#include "app/photos/original_reader.h"
#include "model/path.h"

struct path_checksums {
    int64_t path_key; /* of the latest entry that was begun; 0 before the first */
    bool is_hashing;

    /* Private. */
    struct arena arena;
    int64_t version_key;
    struct blob blob;
    struct original_reader file;
    struct digest *md5_digest;
    struct digest *sha1_digest;
    struct hash md5; /* both are empty unless the file was read whole and is intact */
    struct hash sha1;
};
#define PATH_CHECKSUMS_INIT ((struct path_checksums){.file.fd = -1})

/* Sets is_hashing if the entry lacks a checksum and its bytes are stored. For the entry that has
 * just been hashed, it fills in what was found instead, whether or not that could be saved. */
MUST_USE bool path_checksums_begin(struct db *db, struct path_checksums *c,
                                   struct path_entry *entry, struct err *e);

/* Reads a few MiB, and clears is_hashing at the end of the file, or if it cannot be read. It
 * fails only while the file is being fetched (blob/remote.h). */
MUST_USE bool path_checksums_hash(struct path_checksums *c, struct library *library, struct err *e);

/* Stores the checksums, or marks the file as lost. */
MUST_USE bool path_checksums_save(struct db *db, const struct path_checksums *c, struct err *e);

void path_checksums_release(struct path_checksums *c);
