/* Reads the directories (IFDs) of a TIFF structure: a TIFF or RAW file, a block of EXIF, or Apple's
 * maker note. A directory is a list of entries, each with a tag and an array of values.
 *
 * Any bytes are accepted. Reads past the end of the structure give zeros. All offsets count from
 * the start of the structure, as they do in the file. */
#pragma once

#include "render/source.h"

#define TIFF_ENTRIES_MAX 256 /* tiff_find gives up after this many */

struct tiff_data {
    struct source *source;
    uint64_t start; /* of the structure in the source */
    uint64_t size;
    enum order order;
    size_t word_bytes; /* the size of an offset: 4, or 8 in a BigTIFF */
    uint16_t version;
    uint64_t first_directory;
};

struct tiff_directory {
    uint64_t at;      /* 0 if there is no such directory */
    uint64_t entries; /* the offset of the first entry */
    uint64_t count;   /* of the entries that lie within the structure */
    uint64_t end;     /* after the last entry, where the next directory's offset is stored */
};

struct tiff_entry {
    uint64_t at;
    uint16_t tag;
    uint64_t count;    /* of values, as the entry states it */
    size_t unit_bytes; /* of one value; 0 if the type is unknown */
    uint64_t values;   /* their offset, which is inside the entry if they fit in a word */
    uint64_t size;     /* of all values; 0 unless they lie wholly within the structure */
};

/* Reads the header. Returns false if it is cut short or names no byte order. The version is left
 * for the caller to judge. */
MUST_USE bool tiff_open(struct tiff_data *t, struct source *source, uint64_t start, uint64_t size);

bool tiff_contains(const struct tiff_data *t, uint64_t at, uint64_t size);
size_t tiff_entry_bytes(const struct tiff_data *t);

struct tiff_directory tiff_directory_at(const struct tiff_data *t, uint64_t at);
uint64_t tiff_next_directory(const struct tiff_data *t, struct tiff_directory directory);
struct tiff_entry tiff_entry_at(const struct tiff_data *t, struct tiff_directory directory,
                                uint64_t index);

/* Finds the first entry with `tag` in the directory at offset `directory`. If there is none, every
 * field of the result is 0. */
struct tiff_entry tiff_find(const struct tiff_data *t, uint64_t directory, uint16_t tag);

/* Reads one of an entry's values as an unsigned integer; 0 if `index` is past the last. */
uint64_t tiff_value(const struct tiff_data *t, struct tiff_entry entry, uint64_t index);
