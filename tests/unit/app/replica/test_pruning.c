/* Which snapshots of a bucket may go. */
/* Runs on: sanitizers. */
#include "../../testing.h"
#include "app/replica/pruning.h"

static const struct retention keep_newest = {0};

/* Each letter is a snapshot, an hour after the one before: `o` is the database's own, `u` its own
 * but unfinished, and `f` foreign. Returns the letters with an `x` for each that may go. */
static const char *prune(struct arena *a, const char *letters) {
    size_t count = strlen(letters);
    struct bucket_snapshots listed = {ARENA_ARRAY(a, const char *, count), 0};
    struct own_snapshots own = {ARENA_ARRAY(a, struct own_snapshot, count), 0};
    for (size_t i = 0; i < count; i++) {
        int64_t now_ms = (int64_t)i * HOUR_MS;
        const char *name = bucket_snapshot_name(a, &listed, now_ms);
        if (letters[i] != 'u') listed.names[listed.count++] = name;
        if (letters[i] != 'f')
            own.items[own.count++] = (struct own_snapshot){name, now_ms, letters[i] == 'o'};
    }
    assert_int_equal(pruning_count_foreign(&listed, &own) > 0, strchr(letters, 'f') != NULL);
    const bool *may_go = pruning_choose(a, &keep_newest, &listed, &own);
    char *outcome = arena_text(a, letters);
    for (size_t i = 0; i < count; i++) {
        if (letters[i] != 'f' && *may_go++) outcome[i] = 'x';
    }
    return outcome;
}

static void test_only_own_snapshots_after_any_foreign_one_go(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"", ""},       {"o", "o"},       {"ooo", "xxo"},         {"oou", "xou"},
        {"oof", "oof"}, {"oofo", "oofo"}, {"oofofoo", "oofxfxo"}, {"fff", "fff"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(prune(&arena, cases[i][0]), cases[i][1]);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_own_snapshots_after_any_foreign_one_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
