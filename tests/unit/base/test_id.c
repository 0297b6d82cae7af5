/* The formats of ids and secrets. */
/* Runs on: sanitizers, disk. */
#include <sodium.h>

#include "../testing.h"
#include "base/clock.h"
#include "base/id.h"
#include "base/text.h"

static void test_an_id_is_a_version_7_uuid(UNUSED void **state) {
    struct arena a = {0};
    const char *previous = "";
    for (int i = 0; i < 1000; i++) {
        int64_t before_ms = clock_wall_ms();
        const char *id = id_new(&a);
        int64_t made_ms = strtoll(id, NULL, 16) << 16 | strtoll(id + 9, NULL, 16);
        CHECK(id_is_valid(id) && id[14] == '7' && strchr("89ab", id[19]), "%s", id);
        assert_in_range(made_ms, before_ms, clock_wall_ms());
        assert_string_not_equal(id, previous);
        previous = id;
    }
    arena_release(&a);
}

static void test_nothing_else_is_an_id(UNUSED void **state) {
    static const char *const rows[] = {
        NULL,
        "",
        "01900000-0000-7000-8000-00000000000",
        "01900000-0000-7000-8000-0000000000000",
        "01900000-0000-7000-8000-00000000000A",
        "01900000-0000-7000-8000-0000000/../0",
        "019000000000-7000-8000-000000000000-",
    };
    for (size_t i = 0; i < COUNT(rows); i++) CHECK(!id_is_valid(rows[i]), "row %zu", i);
}

static void test_secrets(UNUSED void **state) {
    struct arena a = {0};
    const char *secret = secret_new(&a, "sg_");
    assert_true(text_is_hex(text_after(secret, "sg_"), 64));
    assert_string_not_equal(secret, secret_new(&a, "sg_"));

    /* BLAKE2b-256. Another hash would end every stored token and session. */
    assert_string_equal(secret_hash(&a, "abc"),
                        "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
    arena_release(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_id_is_a_version_7_uuid),
        cmocka_unit_test(test_nothing_else_is_an_id),
        cmocka_unit_test(test_secrets),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
