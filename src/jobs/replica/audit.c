/* The audit finds originals that the database takes for replicated, but that the bucket lacks: it
 * has lost them, or the database is an old one. It reads only the listing. */
#include <stdlib.h>
#include <string.h>

#include "app/replica/cipher.h"
#include "jobs/replica/threads.h"

#define PAGE_ROWS 1000

/* An object of the listing, as a hash of its key and size. That keeps a million of them small. */
typedef uint64_t object_id;

static object_id id_of(const char *key, int64_t size_bytes) {
    char text[160];
    snprintf(text, sizeof text, "%lld %s", (long long)size_bytes, key);
    struct hash hash = sha256_of(text, strlen(text));
    hash.hex[2 * sizeof(object_id)] = '\0';
    return strtoull(hash.hex, NULL, 16);
}

static bool add_object(void *listing, const char *key, int64_t size_bytes) {
    object_id id = id_of(key, size_bytes);
    buffer_add(listing, &id, sizeof id);
    return true;
}

static int compare_ids(const void *a, const void *b) {
    object_id first = *(const object_id *)a;
    object_id second = *(const object_id *)b;
    return (first > second) - (first < second);
}

struct audit {
    struct buffer listing;
    struct hash cursor;
    struct original_list page;
    int64_t lost;
};

static bool read_page(struct db *db, void *context, struct err *e) {
    struct audit *audit = context;
    return originals_list_after(db, audit->cursor.hex, &audit->page, e);
}

static bool mark_unreplicated(struct db *db, void *sha256, struct err *e) {
    return originals_mark_unreplicated(db, sha256, e);
}

/* An original may have been sent since the listing, so the store is asked once more. */
static bool check_original(struct replica_thread *t, struct audit *audit, struct original *original,
                           struct err *e) {
    if (!replica_unmark_if_local(t, original, e)) return false;
    if (!original->is_replicated) return true;
    struct blob object =
        bucket_original(&t->bucket, &t->arena, original->sha256.hex, original->size_bytes);
    object_id id = id_of(object.key, cipher_stored_size(&t->bucket.keys, object.size_bytes));
    const struct buffer *listing = &audit->listing;
    bool is_listed = listing->size > 0 && bsearch(&id, listing->bytes, listing->size / sizeof id,
                                                  sizeof id, compare_ids);
    if (is_listed || bucket_check_size(&t->bucket, object, e)) return true;
    if (!is_object_lost(e)) return false;
    audit->lost++;
    return db_call_write(&t->db, mark_unreplicated, original->sha256.hex, e);
}

static bool check_pages(struct replica_thread *t, struct audit *audit, struct err *e) {
    struct arena before = t->arena;
    do {
        arena_rewind(&t->arena, before);
        if (!db_call_read(&t->db, read_page, audit, e)) return false;
        for (size_t i = 0; i < audit->page.count; i++) {
            if (!check_original(t, audit, &audit->page.items[i], e)) return false;
            audit->cursor = audit->page.items[i].sha256;
        }
    } while (audit->page.count == PAGE_ROWS && !t->replicator->is_stopping);
    return true;
}

static bool retry_set_aside(struct db *db, UNUSED void *context, struct err *e) {
    return originals_retry_set_aside(db, e);
}

bool replica_audit(struct replica_thread *t, struct err *e) {
    struct audit audit = {.page.most = PAGE_ROWS};
    bool ok = s3_list(t->bucket.s3, BUCKET_ORIGINALS, add_object, &audit.listing, e);
    if (ok && audit.listing.size > 0) {
        qsort(audit.listing.bytes, audit.listing.size / sizeof(object_id), sizeof(object_id),
              compare_ids);
    }
    ok = ok && check_pages(t, &audit, e) && db_call_write(&t->db, retry_set_aside, NULL, e);
    if (audit.lost > 0)
        LOG(LOG_WARN, "the bucket lacks originals that it had", LOG_INT("count", audit.lost));
    buffer_release(&audit.listing);
    return ok;
}
