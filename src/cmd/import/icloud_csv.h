/* Parses the CSV files in the copy of iCloud Photos that Apple sends on request. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "model/date.h"

#define ICLOUD_CSV_MAX_BYTES (64 * MIB)

/* The kind of list, by the title of the column that holds the files' names. */
enum icloud_kind {
    ICLOUD_NONE,
    ICLOUD_DETAILS, /* imgName */
    ICLOUD_ALBUM,   /* Images */
};

struct icloud_row {
    const char *name;
    struct taken_time time; /* to the minute; it may be unknown */
    bool is_favourite;
    bool is_hidden;
    bool is_deleted;
    struct icloud_row *next;
};

struct icloud_list {
    enum icloud_kind kind;
    struct icloud_row *rows;

    /* The first thing that could not be read, or NULL. The rows hold all the rest. */
    const char *flaw;
};

struct icloud_list *icloud_csv_parse(struct arena *a, const char *bytes, size_t size);
