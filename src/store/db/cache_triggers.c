#include "store/db/cache_triggers.h"

#include "base/text.h"
#include "store/db/connection.h"
#include "store/db/query.h"

/* The tables that uploads write to, and that no request for a thumbnail reads. */
static const char *const unread_tables[] = {
    "album_duplicates_stale",
    "attempts",
    "blobs",
    "cached_files",
    "change_notes",
    "chunked_uploads",
    "chunks",
    "cursor_tasks",
    "dav_locks",
    "dav_properties",
    "dav_revisions",
    "empty_graves",
    "event_audiences",
    "history",
    "idempotency_keys",
    "imported_sidecars",
    "inbox",
    "likenesses",
    "look_alike_groups",
    "meta",
    "month_counts",
    "outbox",
    "pairing_backlog",
    "path_usage",
    "paths",
    "replica_deletions",
    "replica_snapshots",
    "replicated_versions",
    "scans",
    "search_columns",
    "search_documents",
    "search_postings",
    "search_stale",
    "search_stale_texts",
    "sidecars_stale",
    "stage_results",
    "stale_dates",
    "status_counts",
    "tallies",
    "texts",
    "tombstones",
    "unpaired_paths",
    "upload_paths",
    "veils",
};

/* The tables that both use. A new row in them takes nothing away. A change or deletion counts if
 * the row may have been behind an answer. */
static const struct {
    const char *table;
    const char *update_counts_if;
} shared_tables[] = {
    /* A photo's status changes only along with its version, whose own trigger decides. A stacked
     * photo can show its parent in an album. */
    {"photos", "old.parent_key NOT NULL OR (old.status = new.status AND EXISTS"
               " (SELECT 1 FROM main.versions WHERE photo_key = old.key AND revision > 0))"},
    {"versions", "old.revision > 0"}, /* it has thumbnails */
    {"renditions", "true"},
    {"users", "old.used_bytes = new.used_bytes"},     /* that counter is updated by itself */
    {"tokens", "old.uploaded_ms IS new.uploaded_ms"}, /* and so is that time */
};

static void on_write(sqlite3_context *context, UNUSED int count, UNUSED sqlite3_value **values) {
    *(bool *)sqlite3_user_data(context) = true;
}

static const char *trigger(struct arena *a, const char *table, const char *event,
                           const char *condition) {
    return arena_printf(a,
                        "CREATE TEMP TRIGGER \"outdate_%s_%s\" AFTER %s ON main.\"%s\" WHEN %s"
                        " BEGIN SELECT outdate_cache(); END;",
                        table, event, event, table, condition);
}

static const char *triggers_on(struct arena *a, const char *table) {
    if (text_index(table, unread_tables, COUNT(unread_tables)) >= 0) return "";
    const char *insert = trigger(a, table, "INSERT", "true");
    const char *update_counts_if = "true";
    for (size_t i = 0; i < COUNT(shared_tables); i++) {
        if (!text_equal(table, shared_tables[i].table)) continue;
        insert = "";
        update_counts_if = shared_tables[i].update_counts_if;
    }
    return arena_printf(a, "%s%s%s", insert, trigger(a, table, "UPDATE", update_counts_if),
                        trigger(a, table, "DELETE", "true"));
}

bool cache_triggers_add(struct db *db, bool *has_fired, struct err *e) {
    if (sqlite3_create_function(db->handle, "outdate_cache", 0, SQLITE_UTF8, has_fired, on_write,
                                NULL, NULL) != SQLITE_OK) {
        return db_fail(db, e);
    }
    const char *script = "";
    struct query q =
        QUERY(db, "SELECT name FROM pragma_table_list"
                  " WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'");
    while (query_next(&q))
        script =
            arena_printf(db_arena(db), "%s%s", script, triggers_on(db_arena(db), col_text(&q)));
    return query_close(&q, e) && db_run_script(db, script, e);
}
