/* No query that runs for each photo or request reads a whole table that grows. The steps call
 * them, which leaves them in the connection's cache, where their plans are then examined. */
/* Runs on: sanitizers, disk. */
#include <string.h>

#include "rig.h"
#include "store/accounts/sessions.h"
#include "store/accounts/tokens.h"
#include "store/db/connection.h"
#include "store/ingest/idempotency.h"
#include "store/ingest/imports.h"
#include "store/ingest/paths.h"
#include "store/ingest/reservations.h"
#include "store/maintenance/prune.h"
#include "store/maintenance/rescans.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/companions.h"
#include "store/photos/exports.h"
#include "store/photos/files.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/redactions.h"
#include "store/photos/renditions.h"
#include "store/photos/scans.h"
#include "store/photos/stem_groups.h"
#include "store/photos/timeline.h"
#include "store/photos/versions.h"
#include "store/queue/attempts.h"
#include "store/queue/dead_letters.h"
#include "store/queue/outbox.h"
#include "store/sharing/album_duplicates.h"
#include "store/sharing/albums.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"
#include "store/sharing/zips.h"

static struct version upload;

static bool accept_an_upload(struct db *db, struct err *e) {
    struct version duplicate;
    struct token token = {.hash = "none"};
    int64_t user_key = 0;
    return allow_missing(tokens_find(db, &token, e), e) &&
           allow_missing(sessions_find(db, "none", &user_key, e), e) && add_owner(db, "ann", e) &&
           add_upload(db, 1, &upload, e) &&
           allow_missing(versions_find_duplicate(db, &upload, &duplicate, e), e) &&
           outbox_append(db, EVENT_SCAN_REQUESTED, &upload, json_object(), e);
}

static bool run_its_job(struct db *db, struct err *e) {
    struct inbox_row row;
    struct inbox_row other;
    struct ready_job ready;
    struct lane_depth depth;
    struct failure failure = {.class = FAILURE_PERMANENT};
    const char *summary = NULL;
    int64_t wait_ms = 0;
    int64_t counts[FAILURE_CLASS_COUNT];
    return inbox_wake_due(db, e) && inbox_next_expired(db, 0, &other, e) &&
           inbox_next_background(db, lane_names[LANE_SCAN], &ready.key, e) &&
           inbox_next_ready(db, lane_names[LANE_SCAN], (struct sender){0}, &ready, e) &&
           allow_missing(inbox_find(db, ready.key, &row, e), e) &&
           reservations_measure_unsent(db, 1, 1, 1, &(struct unsent){0}, e) &&
           attempts_start(db, &row, e) && inbox_save(db, &row, INBOX_RUNNING, 1, e) &&
           inbox_renew(db, &row, 1, e) && inbox_time_to_next(db, &wait_ms, e) &&
           inbox_measure(db, lane_names[LANE_SCAN], &depth, e) &&
           allow_missing(inbox_find(db, row.key, &other, e), e) &&
           allow_missing(inbox_find_open(db, upload.key, &other, e), e) &&
           allow_missing(inbox_find_dead(db, upload.key, &other, e), e) &&
           attempts_end(db, &row, OUTCOME_FAILED, &failure, &summary, e) &&
           dead_letters_insert(db, "id", &row, &failure, e) && dead_letters_count(db, counts, e) &&
           dead_letters_close(db, row.key, "replayed", e);
}

static bool record_results(struct db *db, struct err *e) {
    const struct blob blob = {"key", 1, "hash"};
    struct blob found;
    return versions_find(db, upload.key, &upload, e) && scans_insert(db, &upload, NULL, "", e) &&
           renditions_replace(db, &upload, (struct blob[]){blob, blob, blob}, e) &&
           renditions_find(db, &upload, 0, &found, e) &&
           versions_save(db, &upload, upload.status, e);
}

static bool browse(struct db *db, struct err *e) {
    const struct photo_filter filters[] = {
        {.statuses = 1}, {.statuses = ~0U}, {.ids = "[]"}, {.statuses = 3, .search = "heron"}};
    struct photo_view view;
    int64_t key = 0;
    size_t count = 0;
    bool has_work = false;
    for (size_t i = 0; i < COUNT(filters); i++) {
        if (!timeline_list(db, &filters[i], 0, &key, 1, &count, e)) return false;
    }
    return photos_find(db, upload.photo.id, 1, &view, e) &&
           photos_find_key(db, upload.photo.key, &view, e) &&
           inbox_has_work_for_photo(db, upload.photo.key, &has_work, e);
}

static bool share_it(struct db *db, struct err *e) {
    struct album album = {.owner_key = 1, .title = "Herons"};
    struct share link = {.owner_key = 1};
    struct guest guest = {.name = "guest"};
    int64_t count = 0;
    bool shows = false;
    return albums_insert(db, &album, e) && albums_add_photo(db, album.key, upload.photo.key, e) &&
           albums_find(db, album.id, 1, &album, e) &&
           albums_choose_cover(db, album.key, &count, e) &&
           albums_shows(db, album.key, upload.photo.key, &shows, e) &&
           albums_show_to(db, 1, upload.photo.key, &shows, e) && shares_insert(db, &link, e) &&
           shares_find_by_token(db, link.token, &link, e) &&
           guests_save(db, link.key, "hash", &guest, e) &&
           allow_missing(guests_find(db, link.key, "hash", &guest, e), e) &&
           shares_find_of_guest(db, guest.key, &link, e) &&
           guests_count_file(db, link.key, guest.key, &count, &count, e) &&
           versions_count_open(db, 1, guest.key, &count, e) &&
           photos_next_overdue(db, 1, &count, e) && photos_next_in_trash(db, 1, &count, e);
}

static bool repeat_a_request(struct db *db, struct err *e) {
    struct version v;
    bool is_repeat = false;
    struct kept_answer kept = {1, "name", "fingerprint", "{}"};
    return idempotency_keep(db, &kept, 1, e) && allow_missing(idempotency_find(db, &kept, e), e) &&
           versions_find_upload(db, upload.upload_id, 1, &v, e) &&
           outbox_has(db, "id", &is_repeat, e);
}

static bool explain_it(struct db *db, struct err *e) {
    struct version v;
    struct version_list all;
    const char *letter = NULL;
    json_t *lines = NULL;
    bool ok = versions_list_of_photo(db, upload.photo.key, &all, e) &&
              versions_find_numbered(db, upload.photo.key, 1, &v, e) &&
              allow_missing(dead_letters_find_of_version(db, upload.key, &letter, e), e) &&
              history_to_json(db, upload.photo.key, &lines, e);
    json_decref(lines);
    return ok;
}

static bool download_it(struct db *db, struct err *e) {
    struct zip zip = {.id = "id", .holder = "ann", .title = "Photos"};
    struct redaction redaction;
    return allow_missing(redactions_find(db, &upload, &redaction, e), e) &&
           redactions_replace(db, &upload, redaction, e) &&
           companions_measure_stack(db, upload.photo.key, 1, &zip.size_bytes, e) &&
           zips_save(db, &zip, e) && zips_find(db, &zip, e);
}

static bool reconcile(struct db *db, struct err *e) {
    struct version_list list = {.most = 1};
    struct key_list keys = {0};
    int64_t removed = 0;
    bool has = false;
    return versions_list_idle(db, STATUS_UPLOADING, 1, &list, e) &&
           versions_list_jobless(db, &list, e) && versions_list_after(db, 0, &list, e) &&
           renditions_has_obsolete(db, &upload, &has, e) && files_list_shard(db, 0, &keys, e) &&
           files_list_quarantine(db, &keys, e) && files_list_orphans(db, &keys, e) &&
           tombstones_has(db, "key", &has, e) && tombstones_remember(db, "key", e) &&
           tombstones_had(db, "key", &has, e) && tombstones_postpone(db, "key", e) &&
           prune(db, 1, &removed, e);
}

static bool rescan(struct db *db, struct err *e) {
    struct rescan pass;
    struct version v;
    struct waivers waivers;
    bool is_busy = false;
    return allow_missing(rescans_find(db, &pass, e), e) && rescans_save(db, &pass, e) &&
           inbox_is_busy(db, lane_names[LANE_SCAN], &is_busy, e) &&
           rescans_next_file(db, "", &v, e) && rescans_next_copy(db, "", 0, &v, e) &&
           scans_list_waivers(db, &upload, &waivers, e);
}

static bool sync_it(struct db *db, struct err *e) {
    struct path_entry entry = {.path = {1, SOURCE_DAV, "", "a.jpg"}, .photo_id = upload.photo.id};
    const struct path *path = &entry.path;
    struct path_list list = {.most = 1};
    struct version companion;
    struct version_list companions;
    bool has = false;
    return paths_save(db, &entry, e) && allow_missing(paths_find(db, path, &entry, e), e) &&
           paths_list_after(db, path, &list, e) && paths_have_photo(db, 1, "hash", &has, e) &&
           paths_has_same_name(db, path, "hash", &has, e) && paths_move(db, path, path, e) &&
           paths_save_checksums(db, entry.key, "hash", "md5", "sha1", e) &&
           paths_cost(db, 1, &entry.size_bytes, e) && paths_delete(db, path, e) &&
           add_upload(db, 1, &companion, e) &&
           photos_stack(db, &companion.photo, upload.photo.key, ROLE_COMPANION, e) &&
           companions_list(db, upload.photo.key, &companions, e) &&
           companions_has_name(db, upload.photo.key, "a.mov", &has, e) &&
           companions_forget_failure(db, "id", e);
}

static bool pair_it(struct db *db, struct err *e) {
    const struct path path = {1, SOURCE_DAV, "", "a.jpg"};
    struct path paths[STEM_GROUP_MAX];
    struct stem_group group;
    struct version same_name;
    size_t count = 0;
    int64_t key = upload.photo.key;
    bool has = false;
    return stem_group_remember(db, &path, 1, key, e) && stem_group_read(db, &path, &group, e) &&
           stem_group_paths(db, key, paths, &count, e) && stem_group_forget(db, key, e) &&
           allow_missing(versions_find_same_name(db, &upload, &same_name, e), e) &&
           companions_is_in_use(db, key, key, &has, e) &&
           companions_was_restored(db, upload.key, &has, e) &&
           companions_next_unchecked(db, &key, e);
}

static bool credit_its_senders(struct db *db, struct err *e) {
    json_t *names = NULL;
    int64_t key = 0;
    bool ok = album_duplicates_senders(db, &(struct viewer){.user_key = 1}, &upload, &names, e) &&
              album_duplicates_remove(db, 1, &upload, e) &&
              allow_missing(albums_find_shown(db, 1, upload.photo.key, &key, e), e);
    json_decref(names);
    return ok;
}

static bool import_and_export(struct db *db, struct err *e) {
    struct version v;
    struct version_list list = {.most = 1};
    json_t *titles = NULL;
    int64_t key = 0;
    bool has = false;
    bool ok = imports_mark(db, upload.photo.key, "date", &has, e) &&
              imports_has_mark(db, upload.photo.key, "date", &has, e) &&
              allow_missing(imports_find_album(db, 1, "Rome", &key, e), e) &&
              allow_missing(imports_find_bytes(db, 1, "hash", &v, e), e) &&
              exports_list_after(db, 1, 0, &list, e) && imports_forget_purge(db, 1, "hash", e) &&
              exports_count_in_trash(db, 1, &key, e) &&
              exports_albums_of(db, upload.photo.key, &titles, e);
    json_decref(titles);
    return ok;
}

static bool delete_it(struct db *db, struct err *e) {
    struct tombstone tombstone;
    size_t count = 0;
    bool is_referenced = false;
    return photos_set_in_trash(db, &upload.photo, true, e) && photos_delete(db, &upload.photo, e) &&
           tombstones_list(db, &tombstone, 1, &count, e) &&
           files_is_referenced(db, tombstone.storage_key, &is_referenced, e) &&
           tombstones_delete(db, tombstone.storage_key, true, e);
}

/* What may be read whole: pending work, the few webhooks, a request's ids, one photo's story. */
static bool is_bounded(const char *line, const char *sql) {
    static const char *const small[] = {
        "outbox_unpublished",
        "dead_letters_open",
        "inbox_delayed",
        "inbox_running",
        "VIRTUAL TABLE",
        "(subquery",
        "CONSTANT ROW",
        "SCAN webhooks",
        "SCAN search_stale",
        "SCAN album_duplicates_stale",
        "photos_with_unchecked_pair",
    };
    for (size_t i = 0; i < COUNT(small); i++) {
        if (strstr(line, small[i])) return true;
    }
    if (strstr(line, "TEMP B-TREE")) {
        return strstr(sql, "json_each") || strstr(sql, "v.sha256 = ?") ||
               strstr(sql, "FROM dead_letters") || strstr(sql, "FROM search_stale") ||
               strstr(sql, "is_duplicate") || strstr(sql, "photo_key = ? ORDER BY h.key");
    }
    if (text_equal(line, "SCAN s")) return strstr(sql, "_stale");
    if (text_equal(line, "SCAN t")) return strstr(sql, "FROM tombstones t");
    return !text_after(line, "SCAN") && !strstr(line, "AUTOMATIC");
}

static int statements_examined;
static int unbounded_lines;

static int examine_line(void *sql, UNUSED int count, char **columns, UNUSED char **names) {
    if (is_bounded(columns[3], sql)) return 0;
    print_error("%s\n    in %s\n", columns[3], (const char *)sql);
    unbounded_lines++;
    return 0;
}

static bool examine_plans(struct db *db, struct err *e) {
    for (size_t i = 0; i < STATEMENT_SLOTS; i++) {
        const char *sql = db->cache[i].sql;
        if (!sql || strstr(sql, "schema") || text_after(sql, "PRAGMA")) continue;
        char *explain = arena_printf(db_arena(db), "EXPLAIN QUERY PLAN %s", sql);
        if (sqlite3_exec(db->handle, explain, examine_line, explain, NULL)) return db_fail(db, e);
        statements_examined++;
    }
    return true;
}

static void test_hot_queries_use_indexes(UNUSED void **state) {
    write_fn *steps[] = {accept_an_upload, run_its_job,        record_results,
                         browse,           repeat_a_request,   explain_it,
                         share_it,         download_it,        reconcile,
                         rescan,           import_and_export,  sync_it,
                         pair_it,          credit_its_senders, delete_it,
                         examine_plans};
    for (size_t i = 0; i < COUNT(steps); i++) rig_write(steps[i]);
    assert_in_range(statements_examined, 60, STATEMENT_SLOTS);
    assert_int_equal(unbounded_lines, 0);
}

/* Plans leave out what a deletion looks up in other tables. */
static void test_every_foreign_key_has_an_index(UNUSED void **state) {
    assert_int_equal(
        rig_number(
            "SELECT count(*) FROM sqlite_schema t, pragma_foreign_key_list(t.name) f"
            " WHERE NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) l,"
            "   pragma_index_info(l.name) c"
            "   WHERE NOT l.partial AND c.seqno = 0 AND c.name = f.\"from\")"
            " AND f.\"from\" NOT IN (SELECT name FROM pragma_table_info(t.name) WHERE pk = 1)"),
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_hot_queries_use_indexes),
        RIG_TEST(test_every_foreign_key_has_an_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
