#include "store/search/postings.h"

#include <stdlib.h>
#include <string.h>

struct change {
    const char *term; /* not terminated */
    uint32_t length;
    uint16_t offset;
    bool is_added;
};

static int compare_terms(const struct change *one, const struct change *other) {
    int order = memcmp(one->term, other->term, SMALLER(one->length, other->length));
    return order ? order : (one->length > other->length) - (one->length < other->length);
}

static int by_term(const void *one, const void *other) {
    return compare_terms(one, other);
}

/* Both lists are in order, so they are merged, and a term that is in both is passed over. */
void postings_note(struct posting_changes *changes, uint16_t offset, const char *before,
                   const char *after) {
    while (*before || *after) {
        struct change removal = {before, (uint32_t)strcspn(before, "\n"), offset, false};
        struct change addition = {after, (uint32_t)strcspn(after, "\n"), offset, true};
        int order = !*before ? 1 : !*after ? -1 : compare_terms(&removal, &addition);
        if (order != 0)
            buffer_add(&changes->list, order < 0 ? &removal : &addition, sizeof removal);
        if (order <= 0) before += removal.length + (before[removal.length] != '\0');
        if (order >= 0) after += addition.length + 1;
    }
}

/* No text of UTF-8 has the byte 0xff, so it sorts after every term with that start. */
struct query postings_open(struct db *db, int64_t block, const char *term, bool is_prefix) {
    if (!is_prefix) {
        return QUERY(db, "SELECT term, photos FROM search_postings WHERE block = ? AND term = ?",
                     INT(block), TEXT(term));
    }
    return QUERY(db,
                 "SELECT term, photos FROM search_postings"
                 " WHERE block = ?1 AND term >= ?2 AND term < ?2 || x'ff'",
                 INT(block), TEXT(term));
}

bool postings_next(struct query *q, struct posting *posting) {
    if (!query_next(q)) return false;
    posting->term[col_blob(q, posting->term, sizeof posting->term - 1)] = '\0';
    posting->photos.size = col_blob(q, &posting->photos.as, sizeof posting->photos.as);
    return true;
}

static bool apply_to_term(struct db *db, int64_t block, const struct change *changes, size_t count,
                          struct err *e) {
    const char *term = arena_copy(db_arena(db), changes->term, changes->length);
    struct key_set photos = {0};
    struct posting posting;
    struct query q = postings_open(db, block, term, false);
    if (postings_next(&q, &posting)) key_set_add_packed(&photos, &posting.photos);
    if (!query_close(&q, e)) return false;

    for (size_t i = 0; i < count; i++) key_set_put(&photos, changes[i].offset, changes[i].is_added);
    key_set_pack(&photos, &posting.photos);
    if (posting.photos.size == 0) {
        return RUN(db, e, "DELETE FROM search_postings WHERE block = ? AND term = ?", INT(block),
                   TEXT(term));
    }
    return RUN(db, e, "REPLACE INTO search_postings VALUES (?, ?, ?)", INT(block), TEXT(term),
               BLOB(&posting.photos.as, (int64_t)posting.photos.size));
}

bool postings_apply(struct db *db, int64_t block, struct posting_changes *changes, struct err *e) {
    struct change *list = (struct change *)(void *)changes->list.bytes;
    size_t count = changes->list.size / sizeof *list;
    if (count > 0) qsort(list, count, sizeof *list, by_term);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_terms(&list[first], &list[end]) == 0) end++;
        if (!apply_to_term(db, block, &list[first], end - first, e)) return false;
    }
    return true;
}

void postings_release(struct posting_changes *changes) {
    buffer_release(&changes->list);
}
