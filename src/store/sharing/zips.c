#include "store/sharing/zips.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "store/db/query.h"

static const char *keys_json(struct arena *a, const struct zip *zip) {
    struct buffer list = {0};
    for (size_t i = 0; i < zip->count; i++)
        buffer_printf(&list, "%s%lld", i ? "," : "", (long long)zip->photo_keys[i]);
    const char *json = arena_printf(a, "[%s]", zip->count ? list.bytes : "");
    buffer_release(&list);
    return json;
}

bool zips_save(struct db *db, const struct zip *zip, struct err *e) {
    return RUN(db, e, "DELETE FROM zips WHERE expires_steady <= ?", STEADY(db)) &&
           RUN(db, e, "INSERT OR REPLACE INTO zips VALUES (NULL, ?, ?, ?, ?, ?, ?)", TEXT(zip->id),
               TEXT(zip->holder), TEXT(zip->title), INT(db_steady_ms(db) + ZIP_LIFETIME_MS),
               INT(zip->size_bytes), TEXT(keys_json(db_arena(db), zip))) &&
           RUN(db, e,
               "DELETE FROM zips WHERE key IN (SELECT key FROM zips WHERE holder = ?"
               " ORDER BY key DESC LIMIT -1 OFFSET ?)",
               TEXT(zip->holder), INT(ZIPS_PER_HOLDER));
}

bool zips_find(struct db *db, struct zip *zip, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT title, size_bytes, json_array_length(photo_keys), photo_keys"
                           " FROM zips WHERE id = ? AND holder = ? AND expires_steady > ?",
                           TEXT(zip->id), TEXT(zip->holder), STEADY(db));
    if (query_next(&q)) {
        zip->title = col_text(&q);
        zip->size_bytes = col_int(&q);
        zip->count = (size_t)col_int(&q);
        zip->photo_keys = ARENA_ARRAY(db_arena(db), int64_t, zip->count);
        char *list = col_text(&q);
        for (size_t i = 0; i < zip->count && *list; i++)
            zip->photo_keys[i] = strtoll(list + 1, &list, 10);
    }
    return query_close_one(
        &q, "There is no such zip. A selection is kept for an hour; select the photos again.", e);
}

bool zips_find_evicted(struct db *db, const struct zip *zip, struct blob *smallest,
                       int64_t *uncached, struct err *e) {
    struct query q =
        QUERY(db,
              "SELECT v.sha256, min(v.size_bytes), sum(NOT EXISTS (SELECT 1 FROM cached_files c"
              " WHERE c.version_key = v.key AND c.sha256 = v.sha256))"
              " FROM json_each(?) chosen"
              " CROSS JOIN photos p ON p.key = chosen.value OR p.parent_key = chosen.value"
              " CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number"
              " CROSS JOIN blobs b ON b.sha256 = v.sha256"
              " WHERE b.is_evicted AND b.is_replicated AND v.status <> 'blocked'",
              TEXT(keys_json(db_arena(db), zip)));
    if (query_next(&q)) {
        smallest->sha256 = col_text(&q);
        smallest->size_bytes = col_int(&q);
        *uncached = col_int(&q);
    }
    return query_close(&q, e);
}
