/* The search index gives what plain SQL gives, over several blocks, after any changes, during the
 * backfill that follows an upgrade, and after a repair. */
/* Runs on: sanitizers. */
#include <string.h>

#include "../rig.h"
#include "app/photos/filters.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/search/check.h"
#include "store/search/key_set.h"

enum { PHOTOS = 900, PAGE = 70 };

/* The first 600 fill enough of a block to be stored as bits, and the rest lie in four more. Many
 * share a time, and the times do not follow the keys. */
static const char library[] =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)"
    " INSERT INTO photos (key, id, owner_key, status, sort_ms, caption, edited_tags,"
    "   edited_latitude, edited_longitude, created_ms, updated_ms)"
    " SELECT iif(i <= 600, i, 600 + (i - 600) * 97), i, 1 + (i % 7 = 0), 'ready',"
    "   (i * 7919 % 400 - 100 + i / 300 * 200) * 86400000 + i % 2, iif(i % 5, 'heron', 'herb'),"
    "   iif(i % 3, NULL, 'Birds' || char(10)), i % 80 + 1, i * 37 % 360 - 180, 1, i FROM n;"
    "INSERT INTO versions (upload_id, photo_key, owner_key, number, status, door, filename, kind,"
    "   correlation_id, size_bytes, created_ms, status_ms)"
    " SELECT id, key, owner_key, 1, 'ready', '', 'IMG_' || key, iif(key % 4, 'photo', 'video'),"
    "   '', 0, 1, 1 FROM photos;"
    "INSERT INTO texts SELECT key, 'Total: 12' FROM versions WHERE photo_key % 6 = 0";

static const struct area pacific = {150, 10, -120, 50};

static const struct example {
    struct photo_filter filter;
    const char *sql;
    bool is_in_former_index;
} examples[] = {
    {{.search = "her"}, "caption GLOB 'her*'", true},
    {{.search = "heron img12"}, "caption = 'heron' AND filename GLOB 'IMG_12*'", true},
    {{.kinds = 1 << KIND_VIDEO}, "kind = 'video'", true},
    {{.area = &pacific},
     "edited_latitude BETWEEN 10 AND 50 AND edited_longitude NOT BETWEEN -119.5 AND 149.5",
     true},
    {{.changed_since_ms = 500, .from_ms = 50 * DAY_MS, .before_ms = 400 * DAY_MS},
     "updated_ms >= 500 AND sort_ms BETWEEN 50 * 86400000 AND 400 * 86400000 - 1",
     true},
    {{.search = "total"},
     "v.key IN (SELECT version_key FROM texts WHERE text LIKE 'total%')",
     false},
    {{.tag = "birds", .search = "herb"}, "edited_tags NOT NULL AND caption = 'herb'", false},
};

static void run(const char *script) {
    SUCCEEDS(db_run_script(rig.db, script, &rig.e));
}

static size_t list_by_sql(const struct example *example, bool is_oldest_first,
                          struct place_in_time *photos) {
    const char *order = is_oldest_first ? "ASC" : "DESC";
    const char *sql = arena_printf(&rig.arena,
                                   "SELECT sort_ms, p.key FROM photos p JOIN versions v"
                                   " ON photo_key = p.key WHERE p.owner_key = 1 AND shelf = 0"
                                   " AND %s ORDER BY 1 %s, 2 %s",
                                   example->sql, order, order);
    sqlite3_stmt *rows = NULL;
    size_t count = 0;
    assert_int_equal(sqlite3_prepare_v2(rig.db->handle, sql, -1, &rows, NULL), SQLITE_OK);
    for (; sqlite3_step(rows) == SQLITE_ROW; count++) {
        photos[count].sort_ms = sqlite3_column_int64(rows, 0);
        photos[count].key = sqlite3_column_int64(rows, 1);
    }
    sqlite3_finalize(rows);
    return count;
}

static void assert_page(const struct photo_filter *filter, size_t skipped,
                        const struct place_in_time *expected, size_t left) {
    int64_t keys[PAGE];
    size_t count = 0;
    assert_true(timeline_list(rig.db, filter, (int64_t)skipped, keys, PAGE, &count, &rig.e));
    assert_int_equal(count, SMALLER(left, PAGE));
    for (size_t i = 0; i < count; i++) assert_int_equal(keys[i], expected[i].key);
}

static void assert_months(const struct photo_filter *filter, const struct place_in_time *expected,
                          size_t count) {
    json_t *months = NULL;
    size_t at = 0;
    assert_true(timeline_months(rig.db, filter, &months, &rig.e));
    for (size_t i = 0; i < json_array_size(months); i++) {
        const json_t *month = json_array_get(months, i);
        for (json_int_t n = json_integer_value(json_object_get(month, "count")); n > 0; n--) {
            assert_true(at < count);
            assert_non_null(text_after(clock_rfc3339(expected[at++].sort_ms).text,
                                       json_string_value(json_object_get(month, "month"))));
        }
    }
    json_decref(months);
    assert_int_equal(at, count);
}

static void assert_example(const struct example *example, bool is_oldest_first) {
    struct place_in_time expected[PHOTOS] = {0};
    size_t count = list_by_sql(example, is_oldest_first, expected);
    assert_true(count > 0);
    struct photo_filter filter = example->filter;
    filter.viewer_key = 1;
    filter.statuses = ALL_STATUSES;
    filter.is_oldest_first = is_oldest_first;
    if (!filter.from_ms) filter.from_ms = INT64_MIN;
    if (!filter.before_ms) filter.before_ms = INT64_MAX;

    assert_months(&filter, expected, count);
    for (size_t at = 0; at < count; at += 3 * PAGE - 1) {
        filter.cursor = NULL;
        assert_page(&filter, at, &expected[at], count - at);
        filter.cursor = &expected[at];
        assert_page(&filter, 0, &expected[at + 1], count - at - 1);
    }
}

static bool index_differs(void) {
    bool differs = false;
    assert_true(search_index_differs(rig.db, &differs, &rig.e));
    return differs;
}

static void finish_backfill(void) {
    while (rig_number("SELECT value FROM meta WHERE name = 'search_backfill_key'")) run("");
}

static void assert_examples(bool is_backfilling) {
    assert_false(index_differs());
    for (size_t i = 0; i < COUNT(examples); i++) {
        if (is_backfilling && !examples[i].is_in_former_index) continue;
        assert_example(&examples[i], false);
        assert_example(&examples[i], true);
    }
}

static void fill_library(void) {
    rig_add_user("ann");
    rig_add_user("bob");
    run(library);
}

static const char *const changes[] = {
    "UPDATE photos SET caption = 'herb', sort_ms = sort_ms - 90 * 86400000 WHERE key % 9 = 0;"
    "UPDATE photos SET deleted_ms = 1 WHERE key % 13 = 0;"
    "UPDATE texts SET text = 'other' WHERE version_key % 4 = 0",
    "DELETE FROM photos WHERE key % 3 = 1;"
    "UPDATE photos SET edited_longitude = 179.9, edited_tags = NULL WHERE key % 8 = 0;"
    "DELETE FROM texts WHERE version_key % 5 = 0",
};

static void test_it_follows_every_change(UNUSED void **state) {
    fill_library();
    assert_true(rig_number("SELECT max(key) FROM photos") > 4LL * BLOCK_PHOTOS);
    assert_examples(false);
    for (size_t i = 0; i < COUNT(changes); i++) {
        run(changes[i]);
        assert_examples(false);
    }
    run("DELETE FROM photos");
    assert_int_equal(rig_number("SELECT (SELECT count(*) FROM search_postings)"
                                " + (SELECT count(*) FROM search_documents)"
                                " + (SELECT count(*) FROM search_texts)"
                                " + (SELECT sum(length(cells)) FROM search_columns)"),
                     0);
}

static void test_it_answers_during_the_backfill(UNUSED void **state) {
    fill_library();
    run("INSERT INTO photo_search (rowid, words)"
        " SELECT (sort_ms / 1000 + (1 << 34)) << 28 | p.key,"
        "   printf('_m%d _o%d _sready _k%s %s img %d', p.owner_key, p.owner_key, kind, caption, "
        "p.key)"
        " FROM photos p JOIN versions ON photo_key = p.key;"
        "DELETE FROM search_postings; DELETE FROM search_documents; DELETE FROM search_columns;"
        "REPLACE INTO meta VALUES ('search_backfill_key', 1)");
    for (size_t i = 0; i < COUNT(changes); i++) {
        assert_true(rig_number("SELECT count(*) FROM photo_search") > 0);
        assert_examples(true);
        run(changes[i]);
    }
    finish_backfill();
    assert_int_equal(rig_number("SELECT count(*) FROM photo_search"), 0);
    assert_examples(false);
}

static void test_damage_is_found_and_repaired(UNUSED void **state) {
    static const char *const harms[] = {
        "DELETE FROM search_postings WHERE block = 2 AND term = 'herb'",
        "REPLACE INTO search_postings VALUES (1, '_a1', x'0500')",
        "DELETE FROM search_documents WHERE photo_key = 17",
        "UPDATE search_columns SET greatest = least WHERE name = 'time' AND block = 3",
        "DELETE FROM search_columns WHERE name = 'place' AND block = 4",
        "UPDATE photos SET caption = 'herb' WHERE key = 1; DELETE FROM search_stale",
        "DELETE FROM photos WHERE key = 2; DELETE FROM search_stale",
        "DELETE FROM search_texts WHERE rowid = 6",
        "INSERT INTO search_texts (rowid, words) VALUES (5, 'total')",
        "DELETE FROM search_towns",
    };
    fill_library();
    for (size_t i = 0; i < COUNT(harms); i++) {
        run(harms[i]);
        if (!index_differs()) fail_msg("not found: %s", harms[i]);
        run("REPLACE INTO meta VALUES ('search_backfill_key', 1)");
        finish_backfill();
        if (index_differs()) fail_msg("not repaired: %s", harms[i]);
    }
    assert_examples(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_it_follows_every_change),
        RIG_TEST(test_it_answers_during_the_backfill),
        RIG_TEST(test_damage_is_found_and_repaired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
