#include "store/ingest/paths.h"

#include "model/names/stems.h"
#include "store/db/query.h"

/* IS_LOST computes path_entry.is_lost. If the photo is gone, the file is lost unless its hash is in
 * purged_hashes, where a purge puts it only if the bytes were there to be deleted. A photo in the
 * trash never counts as lost, since sending it again would not repair it. */
#define OWNERS_VERSIONS \
    "SELECT 1 FROM versions v WHERE v.sha256 = paths.sha256 AND v.owner_key = paths.owner_key"
#define IS_LOST \
    "CASE WHEN sha256 IS NULL OR left_out NOT NULL THEN false" \
    " WHEN EXISTS (" OWNERS_VERSIONS " AND v.storage_key NOT NULL" \
    "  AND v.reason IS NOT 'payload_missing') THEN false" \
    " WHEN photo_key IS NULL THEN NOT EXISTS (SELECT 1 FROM purged_hashes h" \
    "  WHERE h.owner_key = paths.owner_key AND h.sha256 = paths.sha256)" \
    " ELSE EXISTS (" OWNERS_VERSIONS " AND v.reason = 'payload_missing'" \
    "  AND (SELECT deleted_ms FROM photos WHERE key = v.photo_key) IS NULL) END"

#define SELECT_ENTRY \
    "SELECT key, owner_key, way, folder, name, is_folder, coalesce(file_id, key), size_bytes," \
    " modified_ms, sha256, md5, sha1, stamp, left_out, (SELECT id FROM photos WHERE key = " \
    "photo_key), is_origin, " IS_LOST " FROM paths"

#define PATH(path) \
    INT((path)->owner_key), TEXT(path_source_names[(path)->source]), TEXT((path)->folder), \
        TEXT((path)->name)
#define IN_TREE " WHERE owner_key = ?1 AND way = ?2"
#define AT_PATH IN_TREE " AND folder = ?3 AND name = ?4"
#define BELOW_PATH /* '0' follows '/' */ \
    IN_TREE " AND folder >= ?3 || ?4 || '/' AND folder < ?3 || ?4 || '0'"

/* 52 bits, so that a client that reads it as a floating-point number gets it exactly. */
#define NEW_FILE_ID "random() & 0xfffffffffffff"

static struct arg stem_of(struct db *db, const struct path *path) {
    return TEXT(name_stem(db_arena(db), path->name));
}

static void col_entry(struct query *q, struct path_entry *entry) {
    entry->key = col_int(q);
    entry->path.owner_key = col_int(q);
    entry->path.source = COL_NAME(q, path_source_names);
    entry->path.folder = col_text(q);
    entry->path.name = col_text(q);
    entry->is_folder = col_int(q);
    entry->file_id = col_int(q);
    entry->size_bytes = col_int(q);
    entry->modified_ms = col_int(q);
    entry->sha256 = col_text(q);
    entry->md5 = col_text(q);
    entry->sha1 = col_text(q);
    entry->fingerprint = col_text(q);
    entry->left_out = col_text(q);
    entry->photo_id = col_text(q);
    entry->is_origin = col_int(q);
    entry->is_lost = col_int(q);
}

bool paths_find(struct db *db, const struct path *path, struct path_entry *entry, struct err *e) {
    struct query q = QUERY(db, SELECT_ENTRY AT_PATH, PATH(path));
    *entry = (struct path_entry){.path = *path};
    if (query_next(&q)) col_entry(&q, entry);
    return query_close_one(&q, "There is no file or folder at this path.", e);
}

static bool read_list(struct query q, struct path_list *list, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(q.db), struct path_entry, list->most);
    for (list->count = 0; list->count < list->most && query_next(&q); list->count++)
        col_entry(&q, &list->items[list->count]);
    return query_close(&q, e);
}

bool paths_list_after(struct db *db, const struct path *path, struct path_list *list,
                      struct err *e) {
    return read_list(
        QUERY(db, SELECT_ENTRY IN_TREE " AND folder = ?3 AND name > ?4 ORDER BY name", PATH(path)),
        list, e);
}

bool paths_has_same_name(struct db *db, const struct path *path, const char *sha256, bool *has,
                         struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM paths WHERE owner_key = ? AND stem = ? AND sha256 = ?"
                              " AND left_out IS NULL",
                              INT(path->owner_key), stem_of(db, path), TEXT(sha256)),
                        has, e);
}

bool paths_have_photo(struct db *db, int64_t photo_key, const char *sha256, bool *have,
                      struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM paths WHERE photo_key = ? AND sha256 = ?",
                              INT(photo_key), TEXT(sha256)),
                        have, e);
}

bool paths_save(struct db *db, struct path_entry *entry, struct err *e) {
    struct query q = QUERY(
        db,
        "INSERT INTO paths (owner_key, way, folder, name, stem, is_folder, size_bytes, modified_ms,"
        " sha256, md5, sha1, stamp, left_out, photo_key, is_origin, file_id)"
        " VALUES (?, ?, ?, ?, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,"
        " (SELECT key FROM photos WHERE id = ?14), ?15, " NEW_FILE_ID ")"
        " ON CONFLICT DO UPDATE SET (stem, is_folder, size_bytes, modified_ms, sha256, md5, sha1,"
        " stamp, left_out, photo_key, is_origin)"
        " = (?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, excluded.photo_key, ?15)"
        " RETURNING key, coalesce(file_id, key)",
        PATH(&entry->path), stem_of(db, &entry->path), INT(entry->is_folder),
        INT(entry->size_bytes), INT(entry->modified_ms), TEXT(entry->sha256), TEXT(entry->md5),
        TEXT(entry->sha1), TEXT(entry->fingerprint), TEXT(entry->left_out), TEXT(entry->photo_id),
        INT(entry->is_origin));
    while (query_next(&q)) {
        entry->key = col_int(&q);
        entry->file_id = col_int(&q);
    }
    return query_close(&q, e);
}

/* The casts make SQLite count bytes and not characters, since a path need not be UTF-8. */
bool paths_move(struct db *db, const struct path *from, const struct path *to, struct err *e) {
    return RUN(db, e, "UPDATE paths SET folder = ?5, name = ?6, stem = ?7" AT_PATH, PATH(from),
               TEXT(to->folder), TEXT(to->name), stem_of(db, to)) &&
           RUN(db, e,
               "UPDATE paths SET folder = ?5 || ?6 || substr(CAST(folder AS BLOB),"
               " length(CAST(?3 || ?4 AS BLOB)) + 1)" BELOW_PATH,
               PATH(from), TEXT(to->folder), TEXT(to->name));
}

bool paths_list_below(struct db *db, const struct path *path, struct path_list *list,
                      struct err *e) {
    return read_list(QUERY(db, SELECT_ENTRY BELOW_PATH, PATH(path)), list, e);
}

bool paths_delete(struct db *db, const struct path *path, struct err *e) {
    return RUN(db, e, "DELETE FROM paths" AT_PATH, PATH(path)) &&
           RUN(db, e, "DELETE FROM paths" BELOW_PATH, PATH(path));
}

bool paths_save_checksums(struct db *db, int64_t key, const char *sha256, const char *md5,
                          const char *sha1, struct err *e) {
    return RUN(db, e, "UPDATE paths SET md5 = ?, sha1 = ? WHERE key = ? AND sha256 = ?", TEXT(md5),
               TEXT(sha1), INT(key), TEXT(sha256));
}

bool paths_cost(struct db *db, int64_t owner_key, int64_t *cost_bytes, struct err *e) {
    return query_int(
        QUERY(db, "SELECT cost_bytes FROM path_usage WHERE owner_key = ?", INT(owner_key)),
        cost_bytes, e);
}

bool paths_revision(struct db *db, int64_t owner_key, int64_t *revision, struct err *e) {
    return query_int(
        QUERY(db, "SELECT revision FROM dav_revisions WHERE owner_key = ?", INT(owner_key)),
        revision, e);
}
