/* The pure rules: moves between statuses, retries, thumbnail sizes, and accounts. */
/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "model/account.h"
#include "model/picture.h"
#include "model/retry.h"
#include "model/status.h"

#define TO(name) STATUS_BIT(STATUS_##name)

static const struct {
    const char *name;
    unsigned next;
} promised[STATUS_COUNT] = {
    [STATUS_UPLOADING] = {"uploading", TO(TRANSFERRED) | TO(EXPIRED) | TO(CANCELLED)},
    [STATUS_TRANSFERRED] = {"transferred", TO(SCANNING) | TO(DUPLICATE) | TO(REJECTED) |
                                               TO(EXPIRED) | TO(CANCELLED)},
    [STATUS_SCANNING] = {"scanning", TO(SCANNED) | TO(REJECTED) | TO(BLOCKED) | TO(FAILED)},
    [STATUS_SCANNED] = {"scanned", TO(READY) | TO(FAILED) | TO(SUPERSEDED) | TO(BLOCKED)},
    [STATUS_READY] = {"ready", TO(SUPERSEDED) | TO(FAILED) | TO(BLOCKED)},
    [STATUS_FAILED] = {"failed", TO(SCANNING) | TO(SCANNED) | TO(SUPERSEDED) | TO(BLOCKED)},
    [STATUS_BLOCKED] = {"blocked", TO(SCANNED)},
    [STATUS_SUPERSEDED] = {"superseded", TO(BLOCKED)},
    [STATUS_REJECTED] = {"rejected", 0},
    [STATUS_EXPIRED] = {"expired", 0},
    [STATUS_CANCELLED] = {"cancelled", 0},
    [STATUS_DUPLICATE] = {"duplicate", 0},
};

static void test_the_moves_are_exactly_the_promised_ones(UNUSED void **state) {
    const unsigned final = TO(REJECTED) | TO(EXPIRED) | TO(CANCELLED) | TO(DUPLICATE);
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        unsigned next = 0;
        for (enum move move = 0; move < MOVE_COUNT; move++) {
            if (status_allows(status, move)) next |= STATUS_BIT(move_rules[move].to);
        }
        assert_string_equal(status_names[status], promised[status].name);
        CHECK(next == promised[status].next, "from %s", promised[status].name);
        assert_int_equal(status_is_final(status), (final & STATUS_BIT(status)) != 0);
        assert_int_equal(status_is_open(status), (next & TO(CANCELLED)) != 0);
    }
}

static void test_only_transient_failures_are_retried_and_only_so_often(UNUSED void **state) {
    const struct delays delays = {2, {30000, 120000}};
    assert_int_equal(retry_delay_ms(&delays, FAILURE_TRANSIENT, 1, 0), 30000);
    assert_int_equal(retry_delay_ms(&delays, FAILURE_TRANSIENT, 2, 0), 120000);
    assert_true(retry_delay_ms(&delays, FAILURE_TRANSIENT, 3, 0) == RETRY_NEVER);
    assert_true(retry_delay_ms(&(struct delays){0}, FAILURE_TRANSIENT, 1, 0) == RETRY_NEVER);
    for (enum failure_class class = FAILURE_PERMANENT; class <= FAILURE_OPERATOR_REQUIRED; class ++)
        assert_true(retry_delay_ms(&delays, class, 1, 0) == RETRY_NEVER);
}

static void test_jitter_adds_up_to_a_fifth(UNUSED void **state) {
    const struct delays delays = {2, {30000, 0}};
    int64_t longest_ms = 0;
    for (uint32_t random = UINT32_MAX - 20000; random != 0; random++) {
        int64_t delay_ms = retry_delay_ms(&delays, FAILURE_TRANSIENT, 1, random);
        assert_in_range(delay_ms, 30000, 36000);
        longest_ms = LARGER(longest_ms, delay_ms);
    }
    assert_int_equal(longest_ms, 36000);
    assert_int_equal(retry_delay_ms(&delays, FAILURE_TRANSIENT, 2, 12345), 0);
}

static void test_thumbnail_dimensions(UNUSED void **state) {
    static const struct {
        enum variant variant;
        struct dimensions from, to;
    } rows[] = {
        {VARIANT_S, {4032, 3024}, {150, 113}},
        {VARIANT_M, {3024, 4032}, {450, 600}},
        {VARIANT_L, {4032, 3024}, {1200, 900}},
        {VARIANT_L, {790, 36861}, {26, 1200}},
        {VARIANT_L, {30000, 20}, {1200, 1}},
        {VARIANT_S, {1, 65535}, {1, 150}},
        {VARIANT_L, {600, 400}, {600, 400}},
        {VARIANT_S, {1, 1}, {1, 1}},
        {VARIANT_L, {UINT32_MAX, UINT32_MAX}, {1200, 1200}},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct dimensions got = variant_dimensions(rows[i].variant, rows[i].from);
        CHECK(got.width == rows[i].to.width && got.height == rows[i].to.height, "row %zu", i);
    }
}

static void test_a_former_admins_token_keeps_nothing_of_an_admin(UNUSED void **state) {
    const struct user member = {.key = 1};
    assert_int_equal(permissions_of_token(&member, SCOPE_ADMIN),
                     permissions_of_token(&member, SCOPE_WRITE));
    assert_false(permissions_of_token(&member, SCOPE_WRITE) & ~permissions_of_session(&member));
}

static void test_usernames_and_passwords(UNUSED void **state) {
    static const char *const refused[] = {"", ".", "..", "-x", "a b", "a/b", "zoë", "a\n"};
    struct err e;
    for (size_t i = 0; i < COUNT(refused); i++)
        CHECK(!username_check(refused[i], &e), "row %zu", i);
    assert_true(username_check("Ann.B-1_@example.org", &e));
    assert_true(password_check("密码密码密码密码", &e) && !password_check("密码密码密码密", &e));

    char text[1026] = "";
    memset(text, 'a', 1025);
    assert_true(password_check(text + 1, &e) && !password_check(text, &e));
    assert_true(username_check(text + 1025 - 64, &e) && !username_check(text + 1025 - 65, &e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_moves_are_exactly_the_promised_ones),
        cmocka_unit_test(test_only_transient_failures_are_retried_and_only_so_often),
        cmocka_unit_test(test_jitter_adds_up_to_a_fifth),
        cmocka_unit_test(test_thumbnail_dimensions),
        cmocka_unit_test(test_a_former_admins_token_keeps_nothing_of_an_admin),
        cmocka_unit_test(test_usernames_and_passwords),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
