/* For tests/bench/look-alikes.js: find-copies DATABASE LIBRARY COUNT
 *
 * Fills a new database with COUNT photos whose likenesses are generated, and groups each as the
 * server does. Every tenth is a copy of an earlier one. After each thousand it prints the CPU
 * microseconds for one photo, and how many of the hundred copies have joined their original. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "app/look_alikes/groups.h"
#include "store/accounts/users.h"
#include "store/db/connection.h"
#include "store/db/migrate.h"
#include "store/db/query.h"

enum { ROUND = 1000, COPY_EVERY = 10, BLOTS = 40 };

enum library { VARIED, ONE_LAYOUT, ONE_PICTURE, TRIPOD };
static const char *const library_names[] = {"varied", "layout", "picture", "tripod"};

static int random_below(uint64_t *seed, int limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(*seed >> 33) % limit;
}

static void add_to_cell(struct likeness *likeness, int at, int change) {
    likeness->brightness[at] = (uint8_t)LARGER(SMALLER(likeness->brightness[at] + change, 255), 0);
}

static void add_blots(struct likeness *likeness, uint64_t seed, int count, int largest_side) {
    for (int i = 0; i < count; i++) {
        int side = 1 + random_below(&seed, largest_side);
        int left = random_below(&seed, LIKENESS_SIDE - side + 1);
        int top = random_below(&seed, LIKENESS_SIDE - side + 1);
        int change = random_below(&seed, 61) - 30;
        for (int at = 0; at < side * side; at++)
            add_to_cell(likeness, (top + at / side) * LIKENESS_SIDE + left + at % side, change);
    }
}

/* Each picture has a bright sky, as so many photos do. One layout differs only in small marks. */
static struct likeness picture(enum library library, int64_t number, uint64_t noise_seed) {
    struct likeness likeness = {0};
    uint64_t seed = (uint64_t)number * 0x9e3779b97f4a7c15;
    for (int at = 0; at < LIKENESS_CELLS; at++) likeness.brightness[at] = (uint8_t)(180 - at / 10);
    add_blots(&likeness, library == VARIED ? seed : 0, BLOTS, LIKENESS_SIDE / 2);
    if (library == ONE_LAYOUT) add_blots(&likeness, seed, BLOTS, 1);
    for (int at = 0; at < LIKENESS_CELLS; at += 4)
        add_to_cell(&likeness, at, random_below(&noise_seed, 3) - 1);
    return likeness;
}

/* The frames from a tripod each have a time of their own. A copy is smaller, and has none. */
static bool insert_photo(struct db *db, enum library library, int64_t key, bool is_copy,
                         struct err *e) {
    int64_t width = library == ONE_PICTURE ? 1000 + key % 3000 : (is_copy ? 1600 : 4000);
    return RUN(db, e,
               "INSERT INTO photos (key, id, owner_key, status, sort_ms, created_ms, updated_ms)"
               " VALUES (?1, ?1, 1, 'ready', 0, 0, 0)",
               INT(key)) &&
           RUN(db, e,
               "INSERT INTO versions (upload_id, photo_key, owner_key, number, status, door,"
               " filename, correlation_id, size_bytes, content_type, kind, width, height,"
               " taken_time, created_ms, status_ms) VALUES (?1, ?1, 1, 1, 'ready', '', '', '', 1,"
               " 'image/jpeg', 'photo', ?2, ?2 * 3 / 4,"
               " strftime('%Y-%m-%dT%H:%M:%S', ?3, 'unixepoch'), 0, 0)",
               INT(key), INT(width), INT_IF(library == TRIPOD && !is_copy, key));
}

static bool add_round(struct db *db, enum library library, int64_t first_key, struct err *e) {
    clock_t spent = 0;
    int64_t found = 0;
    uint64_t seed = (uint64_t)first_key;
    for (int64_t key = first_key; key < first_key + ROUND; key++) {
        bool is_copy = key % COPY_EVERY == 0;
        int64_t original =
            is_copy ? 1 + COPY_EVERY * random_below(&seed, (int)(key / COPY_EVERY)) : key;
        struct likeness likeness = picture(library, original, (uint64_t)key);
        struct version v = {.photo = {.key = key, .owner_key = 1},
                            .number = 1,
                            .status = STATUS_READY,
                            .picture = {.content_type = "image/jpeg", .kind = KIND_PHOTO}};
        if (!insert_photo(db, library, key, is_copy, e)) return false;
        clock_t began = clock();
        if (!look_alikes_record(db, &v, &likeness, e)) return false;
        spent += clock() - began;

        int64_t is_found = 0;
        if (is_copy && !query_int(QUERY(db,
                                        "SELECT a.group_key = b.group_key FROM likenesses a,"
                                        " likenesses b WHERE a.photo_key = ? AND b.photo_key = ?",
                                        INT(key), INT(original)),
                                  &is_found, e)) {
            return false;
        }
        found += is_found;
    }
    printf("%.0f %lld\n", (double)spent * 1e6 / CLOCKS_PER_SEC / ROUND, (long long)found);
    return true;
}

static bool fill(struct db *db, enum library library, int64_t count, struct err *e) {
    struct user owner = {.name = "ann", .quota_bytes = NO_QUOTA};
    if (!db_run_script(db, "PRAGMA synchronous = OFF", e) || !migrate(db, e) ||
        !users_insert(db, &owner, e)) {
        return false;
    }
    for (int64_t key = 1; key <= count; key += ROUND) {
        if (!db_run_script(db, "BEGIN", e) || !add_round(db, library, key, e) ||
            !db_run_script(db, "COMMIT", e)) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    static const struct cause cause = {"user", "bench", "bench", "correlation", "causation"};
    struct arena arena = {0};
    struct err e;
    int64_t count = 0;
    int library = argc == 4 ? text_index(argv[2], library_names, COUNT(library_names)) : -1;
    if (library < 0 || !text_to_count(argv[3], &count)) {
        fputs("usage: find-copies DATABASE varied|layout|picture|tripod COUNT\n", stderr);
        return 2;
    }
    struct db *db = db_open(argv[1], true, &e);
    if (db) db_act_for(db, &arena, &cause);
    bool ok = db && fill(db, (enum library)library, count, &e);
    if (!ok) fprintf(stderr, "%s\n", e.text);
    if (db) db_close(db);
    arena_release(&arena);
    return !ok;
}
