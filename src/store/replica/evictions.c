#include "store/replica/evictions.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/db/store.h"

#define MAY_LEAVE \
    "is_replicated AND waiting_ms IS NULL" \
    " AND covered_from <= (SELECT max(key) FROM replica_snapshots WHERE is_finished)"

static void add_original(struct query *q, int64_t size_bytes, struct original_list *list) {
    struct original *original = &list->items[list->count++];
    original->size_bytes = size_bytes;
    TEXT_COPY(original->sha256.hex, col_text(q));
}

bool evictions_list_excess(struct db *db, int64_t limit_bytes, struct original_list *list,
                           int64_t *local_bytes, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(db), struct original, list->most);
    list->count = 0;
    *local_bytes = 0;
    struct query q = QUERY(db, "SELECT size_bytes, " MAY_LEAVE ", sha256 FROM blobs"
                               " WHERE NOT is_evicted ORDER BY used_ms DESC");
    while (list->count < list->most && query_next(&q)) {
        int64_t size_bytes = col_int(&q);
        bool may_leave = col_int(&q);
        *local_bytes += size_bytes;
        if (*local_bytes > limit_bytes && may_leave) add_original(&q, size_bytes, list);
    }
    return query_close(&q, e);
}

bool evictions_list_evicted(struct db *db, struct original_list *list, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(db), struct original, list->most);
    list->count = 0;
    struct query q = QUERY(db, "SELECT size_bytes, sha256 FROM blobs"
                               " WHERE is_evicted AND is_replicated ORDER BY used_ms DESC");
    while (list->count < list->most && query_next(&q)) add_original(&q, col_int(&q), list);
    return query_close(&q, e);
}

bool evictions_mark(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e, "UPDATE blobs SET is_evicted = true WHERE sha256 = ? AND " MAY_LEAVE,
               TEXT(sha256));
}

bool evictions_unmark(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e, "UPDATE blobs SET is_evicted = false WHERE sha256 = ?", TEXT(sha256));
}

bool evictions_note_use(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e, "UPDATE blobs SET used_ms = ? WHERE sha256 = ?", NOW(db), TEXT(sha256));
}

bool evictions_count(struct db *db, int64_t *count, int64_t *size_bytes, struct err *e) {
    struct query q = QUERY(db, "SELECT count(*), sum(size_bytes) FROM blobs WHERE is_evicted");
    if (query_next(&q)) {
        *count = col_int(&q);
        *size_bytes = col_int(&q);
    }
    return query_close(&q, e);
}

bool evictions_exist(struct db *db, bool *exist, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM blobs WHERE is_evicted"), exist, e);
}

struct original_finder {
    pthread_mutex_t lock;
    struct db *db;
};

struct original_finder *original_finder_open(const char *folder, struct err *e) {
    struct arena arena = {0};
    struct db *db = db_open(arena_printf(&arena, "%s/" STORE_FILE, folder), false, e);
    arena_release(&arena);
    if (!db) return NULL;

    struct original_finder *finder = HEAP_NEW(struct original_finder);
    finder->db = db;
    pthread_mutex_init(&finder->lock, NULL);
    return finder;
}

void original_finder_close(struct original_finder *finder) {
    db_close(finder->db);
    pthread_mutex_destroy(&finder->lock);
    free(finder);
}

bool original_finder_find(struct original_finder *finder, const char *sha256,
                          struct original *original, struct err *e) {
    struct arena arena = {0};
    pthread_mutex_lock(&finder->lock);
    db_act_for(finder->db, &arena, NULL);
    bool ok = originals_find(finder->db, sha256, original, e);
    pthread_mutex_unlock(&finder->lock);
    arena_release(&arena);
    return ok;
}
