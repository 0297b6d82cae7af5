/* Checks that no query reads a whole table or sorts its rows, unless a list below says why that is
 * harmless. QUERY puts every query into a linker section, so a new one is checked without being
 * named here. */
/* Runs on: sanitizers, disk. */
#include <string.h>

#include "rig.h"
#include "store/db/connection.h"
#include "store/db/query.h"

/* The linker defines these at the two ends of the section. */
extern const struct listed_query __start_queries[], __stop_queries[];

/* Any query may read these tables and indexes whole. */
static const char *const small_sources[] = {
    /* They have a few rows, however large the library is. */
    "alerts",
    "pauses",
    "replica_snapshots",
    "schema_migrations",
    "sqlite_schema",
    "sqlite_sequence",
    "status_counts",
    "webhooks",
    /* They hold only work that is pending, or faults that are open. */
    "album_duplicates_stale",
    "blobs_set_aside",
    "chunks",
    "dead_letters_open",
    "inbox_delayed",
    "inbox_running",
    "outbox_unpublished",
    "photos_with_unchecked_pair",
    "search_stale",
    "search_stale_texts",
    "sidecars_stale",
    "versions_missing",
};

#define SORTS "TEMP B-TREE"

/* The queries of this function may have plan steps that contain this text. */
static const struct exception {
    const char *function;
    const char *step;
} exceptions[] = {
    /* They read the first few rows and stop. */
    {"notifications_list", SORTS},
    {"notifications_prune", "SCAN notifications"},
    {"users_exist", "SCAN users"},

    /* The cache holds some thousands of files, and each was worth a second of work. */
    {"cached_files_sum", "SCAN cached_files"},

    /* They go through pending work or open faults. */
    {"album_duplicates_refresh", "SCAN s"},
    {"album_duplicates_refresh", SORTS},
    {"alerts_load", SORTS},
    {"dead_letters_count", SORTS},
    {"files_list_orphans", "SCAN t"},
    {"relay_new_events", SORTS},
    {"timeline_months", SORTS}, /* a row for each month and status */
    {"add_albums_of_favourites", SORTS},
    {"tombstones_list", "SCAN t"},

    /* It reads the failed photos that have a tile, and the failed replacements. */
    {"counters_count_failures", "_failed"},

    /* They sort the rows of one photo, or the ids of one request. */
    {"companions_list", SORTS},
    {"history_to_json", SORTS},
    {"read_xmp_files", SORTS},
    {"open_list", SORTS},
    {"snapshot_photo_to_json", SORTS},

    /* They sort the versions that have one hash. */
    {"album_duplicates_senders", SORTS},
    {"imports_find_bytes", SORTS},
    {"rescans_next_copy", SORTS},
    {"versions_find_duplicate", SORTS},

    /* They sort one account's sessions, of which there are at most SESSIONS_MAX. */
    {"sessions_insert", SORTS},
    {"sessions_to_json", SORTS},

    /* They run once, when an admin changes an account or accepts an old database. */
    {"losses_distrust_tombstones", "SCAN tombstones"},
    {"removal_to_json", SORTS},
    {"users_has_other_admin", "SCAN users"},

    /* It runs when an admin looks for a file by its name, which is too rare to deserve an index. */
    {"names_find_files", "SCAN versions"},
    {"names_find_files", SORTS},

    /* They run once for a snapshot of the replica, or for a new bucket. */
    {"originals_mark_all_unreplicated", "SCAN"},
    {"originals_walk", "SCAN blobs"},

    /* They read an index of the local or the evicted originals, for `status` or once a minute. */
    {"evictions_count", "INDEX blobs_evicted"},
    {"evictions_exist", "INDEX blobs_evicted"},
    {"evictions_list_evicted", "INDEX blobs_evicted"},
    {"evictions_list_excess", "INDEX blobs_local"},

    /* `backup` and `restore` run them on a copy of the database, which no server uses. */
    {"apply_restore", "SCAN sessions"},
    {"delete_secrets", "SCAN secrets"},
    {"read_copy_files", "SCAN versions"},
    {"read_copy_files", SORTS},
    {"list_links_and_tokens", "SCAN"},
    {"restored_copy_list_access", "SCAN"},
    {"snapshot_list_accounts", "SCAN"},
    {"snapshot_list_albums", "SCAN"},
    {"snapshot_list_photos", "SCAN"},
};

static bool is_exception_used[COUNT(exceptions)];
static int faults;

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if (at > text && at[-1] == ' ' && strchr(" ", at[strlen(word)])) return true;
    }
    return false;
}

static bool is_bounded(const char *step) {
    if (strstr(step, SORTS) || strstr(step, "AUTOMATIC")) return false;
    if (!text_after(step, "SCAN")) return true;

    /* A subquery has steps of its own. A virtual table is a list of ids or the search index. */
    if (strstr(step, "(subquery") || strstr(step, "VIRTUAL TABLE") || strstr(step, "CONSTANT ROW"))
        return true;
    for (size_t i = 0; i < COUNT(small_sources); i++) {
        if (has_word(step, small_sources[i])) return true;
    }
    return false;
}

static int examine_step(void *query, UNUSED int count, char **columns, UNUSED char **names) {
    const struct listed_query *q = query;
    const char *step = columns[3];
    if (is_bounded(step)) return 0;
    for (size_t i = 0; i < COUNT(exceptions); i++) {
        if (text_equal(q->function, exceptions[i].function) && strstr(step, exceptions[i].step)) {
            is_exception_used[i] = true;
            return 0;
        }
    }
    print_error("%s: %s\n    in %s\n", q->function, step, q->sql);
    faults++;
    return 0;
}

static bool examine_plans(struct db *db, UNUSED struct err *e) {
    for (const struct listed_query *q = __start_queries; q < __stop_queries; q++) {
        if (text_after(q->sql, "PRAGMA")) continue; /* it has no plan, and may act when compiled */
        char *explain = arena_printf(db_arena(db), "EXPLAIN QUERY PLAN %s", q->sql);
        if (sqlite3_exec(db->handle, explain, examine_step, (void *)q, NULL) == SQLITE_OK) continue;
        print_error("%s: %s\n    in %s\n", q->function, sqlite3_errmsg(db->handle), q->sql);
        faults++;
    }
    return true;
}

static void test_no_query_scans_or_sorts_without_a_reason(UNUSED void **state) {
    rig_write(examine_plans);

    /* This is only a note, since another release of SQLite may choose another plan. */
    for (size_t i = 0; i < COUNT(exceptions); i++) {
        if (is_exception_used[i]) continue;
        print_message("%s no longer needs \"%s\"\n", exceptions[i].function, exceptions[i].step);
    }
    assert_int_equal(faults, 0);
}

/* The lower bound shows that all of store/ is linked into this test. */
static void test_the_statement_cache_holds_every_query(UNUSED void **state) {
    assert_in_range(__stop_queries - __start_queries, 300, STATEMENT_SLOTS - 1);
}

/* A plan does not show the look-ups in other tables that foreign keys add to a deletion. */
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
        RIG_TEST(test_no_query_scans_or_sorts_without_a_reason),
        cmocka_unit_test(test_the_statement_cache_holds_every_query),
        RIG_TEST(test_every_foreign_key_has_an_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
