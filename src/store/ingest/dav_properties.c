#include "store/ingest/dav_properties.h"

#include "store/db/query.h"

bool dav_properties_list(struct db *db, int64_t path_key, struct dav_property_list *list,
                         struct err *e) {
    struct query q =
        QUERY(db, "SELECT space, name, xml FROM dav_properties WHERE path_key = ?", INT(path_key));
    *list = (struct dav_property_list){0};
    while (list->count < DAV_DEAD_PROPERTIES_MAX && query_next(&q)) {
        if (!list->items)
            list->items = ARENA_ARRAY(db_arena(db), struct dav_property, DAV_DEAD_PROPERTIES_MAX);
        struct dav_property *property = &list->items[list->count++];
        property->space = col_text(&q);
        property->name = col_text(&q);
        property->xml = col_text(&q);
    }
    return query_close(&q, e);
}

/* INSERT OR REPLACE would not run the trigger that refunds the old row. */
bool dav_properties_save(struct db *db, const struct path_entry *entry,
                         const struct dav_property *property, struct err *e) {
    if (!RUN(db, e, "DELETE FROM dav_properties WHERE path_key = ? AND space = ? AND name = ?",
             INT(entry->key), TEXT(property->space), TEXT(property->name))) {
        return false;
    }
    return !property->xml || RUN(db, e, "INSERT INTO dav_properties VALUES (?, ?, ?, ?, ?)",
                                 INT(entry->key), INT(entry->path.owner_key), TEXT(property->space),
                                 TEXT(property->name), TEXT(property->xml));
}

bool dav_properties_copy(struct db *db, int64_t from_path_key, int64_t to_path_key, struct err *e) {
    return RUN(db, e,
               "INSERT INTO dav_properties SELECT ?, owner_key, space, name, xml"
               " FROM dav_properties WHERE path_key = ?",
               INT(to_path_key), INT(from_path_key));
}

bool dav_properties_measure(struct db *db, int64_t path_key, int64_t *count, int64_t *size_bytes,
                            struct err *e) {
    struct query q = QUERY(db,
                           "SELECT count(*), sum(length(CAST(xml AS BLOB))) FROM dav_properties"
                           " WHERE path_key = ?",
                           INT(path_key));
    if (query_next(&q)) {
        *count = col_int(&q);
        *size_bytes = col_int(&q);
    }
    return query_close(&q, e);
}
