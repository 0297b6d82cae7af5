/* Selections that wait to be downloaded as zips. */
#pragma once

#include "store/db/db.h"

#define ZIP_LIFETIME_MS HOUR_MS
#define ZIPS_PER_HOLDER 100

struct zip {
    const char *id;
    const char *holder; /* the account or the link that made it */
    const char *title;
    int64_t size_bytes;
    int64_t *photo_keys; /* rising, and each once */
    size_t count;
};

/* Inserts or replaces it, with a new lifetime. Expired ones go, and the holder's oldest. */
MUST_USE bool zips_save(struct db *db, const struct zip *zip, struct err *e);

/* Takes the id and the holder, and fills in the rest. Another's fails in the same way as none. */
MUST_USE bool zips_find(struct db *db, struct zip *zip, struct err *e);

bool zip_has(const struct zip *zip, int64_t photo_key);
void zip_sort(struct zip *zip); /* Puts the keys in order, and drops those that repeat. */
