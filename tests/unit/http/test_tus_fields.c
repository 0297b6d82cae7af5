/* Runs on: sanitizers, disk. */
#include <sodium.h>

#include "base/text.h"
#include "http/tus_fields.h"
#include "rig.h"

#define ROUNDS 2000

static const char *value_of(const char *header, const char *key) {
    const char *value = NULL;
    struct err e;
    if (tus_metadata_value(&test_arena, header, key, &value, &e)) return value ? value : "(absent)";
    assert_int_equal(e.code, ERR_INVALID);
    return "(refused)";
}

static const char *checksum_of(const char *header) {
    const char *algorithm = NULL;
    const char *hex = NULL;
    struct err e;
    if (!tus_checksum_parse(&test_arena, header, &algorithm, &hex, &e)) return "(refused)";
    return arena_printf(&test_arena, "%s=%s", algorithm, hex);
}

static char *random_bytes(uint64_t *seed, size_t size, size_t lowest) {
    char *bytes = arena_new(&test_arena, size + 1);
    for (size_t i = 0; i < size; i++) bytes[i] = (char)(lowest + random_below(seed, 256 - lowest));
    return bytes;
}

/* With or without padding. */
static char *encode(uint64_t *seed, const char *bytes, size_t size) {
    int variant = random_below(seed, 2) ? sodium_base64_VARIANT_ORIGINAL
                                        : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
    size_t capacity = sodium_base64_encoded_len(size, variant);
    return sodium_bin2base64(arena_new(&test_arena, capacity), capacity,
                             (const unsigned char *)bytes, size, variant);
}

static void test_metadata(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {NULL, "(absent)"},
        {"", "(absent)"},
        {"k YQ==", "a"},
        {"k YQ", "a"},
        {"k", ""},
        {"k ,x", ""},
        {" x AA== , k  YWI= ,", "ab"},
        {"kk YQ==,K YQ==", "(absent)"},
        {"k YQ==,k YQ==", "(refused)"},
        {"k YQBi", "(refused)"},
        {"k Y", "(refused)"},
        {"k YQ== YQ==", "(refused)"},
        {"k YQ==,x a.jpg", "(refused)"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(value_of(rows[i][0], "k"), rows[i][1]);
    assert_string_equal(value_of(arena_printf(&test_arena, "%4096s", "k"), "k"), "");
    assert_string_equal(value_of(arena_printf(&test_arena, "%4097s", "k"), "k"), "(refused)");
}

static void test_checksums(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"sha1 AP8=", "sha1=00ff"}, {"md5  AP8", "md5=00ff"}, {"", "(refused)"},
        {"sha1", "(refused)"},      {"sha1 ==", "(refused)"}, {"sha1 AP8= x", "(refused)"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(checksum_of(rows[i][0]), rows[i][1]);
}

static void test_only_the_base64_alphabet_is_taken(void **state) {
    (void)state;
    const char *alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int c = 1; c < 256; c++) {
        const char *header = arena_printf(&test_arena, "a AA%cA", c);
        bool is_refused = text_equal(checksum_of(header), "(refused)");
        CHECK(is_refused == !strchr(alphabet, c), "byte %d", c);
    }
}

static void test_whatever_is_encoded_is_found_again(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        const char *values[5];
        const char *header = "";
        size_t count = 1 + random_below(&seed, COUNT(values));
        for (size_t i = 0; i < count; i++) {
            values[i] = random_bytes(&seed, random_below(&seed, 40), 1);
            header = arena_printf(&test_arena, "%s%s%*sk%zu %s", header, i ? "," : "",
                                  (int)random_below(&seed, 2), "", i,
                                  encode(&seed, values[i], strlen(values[i])));
        }
        for (size_t i = 0; i <= count; i++) {
            assert_string_equal(value_of(header, arena_printf(&test_arena, "k%zu", i)),
                                i < count ? values[i] : "(absent)");
        }

        char hex[2 * 64 + 1];
        size_t size = 1 + random_below(&seed, 64);
        const char *digest = random_bytes(&seed, size, 0);
        header = arena_printf(&test_arena, "a %s", encode(&seed, digest, size));
        assert_string_equal(checksum_of(header) + 2,
                            sodium_bin2hex(hex, sizeof hex, (const unsigned char *)digest, size));
    }
}

static void test_a_header_is_refused_for_its_syntax_whichever_key_is_wanted(void **state) {
    (void)state;
    static const char *const pieces[] = {"k", "YQ", "YWJj", "=", " ", ",", "\t", "\xff", "/"};
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const char *header = "";
        for (size_t left = random_below(&seed, 10); left > 0; left--) {
            header = arena_printf(&test_arena, "%s%s", header,
                                  pieces[random_below(&seed, COUNT(pieces))]);
        }
        bool is_refused = text_equal(value_of(header, "other"), "(refused)");
        CHECK(!is_refused || text_equal(value_of(header, "k"), "(refused)"), "%s", header);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_metadata),
        cmocka_unit_test(test_checksums),
        cmocka_unit_test(test_only_the_base64_alphabet_is_taken),
        cmocka_unit_test(test_whatever_is_encoded_is_found_again),
        cmocka_unit_test(test_a_header_is_refused_for_its_syntax_whichever_key_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
