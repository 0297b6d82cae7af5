/* Runs on: sanitizers, disk. */
#include "http/fields.h"
#include "rig.h"

static const char *or_absent(const char *text) {
    return text ? text : "(absent)";
}

static void test_decoding(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", ""},     {"a%20b+c", "a b+c"},       {"%c3%A9", "é"},  {"100%", "100%"},
        {"%2", "%2"}, {"%zz%-1%%41", "%zz%-1%A"}, {"%2520", "%20"}, {"a%00b", "a\uFFFDb"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(http_decode(&test_arena, rows[i][0], strlen(rows[i][0]), false),
                            rows[i][1]);
    assert_string_equal(http_decode(&test_arena, "a+%2B%41", 7, true), "a +%4");
}

static void test_decoding_undoes_encoding(void **state) {
    (void)state;
    assert_string_equal(http_encode(&test_arena, "aZ9-._~ /+é"), "aZ9-._~%20%2F%2B%C3%A9");
    char every_byte[256] = "";
    for (int i = 1; i < 256; i++) every_byte[i - 1] = (char)i;
    const char *encoded = http_encode(&test_arena, every_byte);
    assert_string_equal(http_decode(&test_arena, encoded, strlen(encoded), true), every_byte);
}

static void test_query_values(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"id=1&id=2", "1"}, {"a=1&&id=x+y%26=z", "x y&=z"},
        {"id", ""},         {"id=&a=1", ""},
        {"%69d=1", "1"},    {"ids=1&xid=2&a=id&ID=3", "(absent)"},
        {"", "(absent)"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(or_absent(http_query_value(&test_arena, rows[i][0], "id")), rows[i][1]);
}

static void test_cookies(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"id=1; id=2", "1"}, {"a=1;id=x=%20 ; b=2", "x=%20"},
        {"id=\"1\"", "1"},   {"id=\"", "\""},
        {"id; id=", ""},     {"xid=1; a=id=2; ID=3", "(absent)"},
        {NULL, "(absent)"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(or_absent(http_cookie(&test_arena, rows[i][0], "id")), rows[i][1]);
}

static void test_media_types(void **state) {
    (void)state;
    assert_true(http_is_media_type("Application/JSON ; charset=utf-8", "application/json"));
    assert_false(http_is_media_type("application/json-seq", "application/json"));
    assert_false(http_is_media_type("text/plain; application/json", "application/json"));
    assert_false(http_is_media_type(NULL, "application/json"));
}

static void test_accepted_codings(void **state) {
    (void)state;
    static const char *const yes[] = {"gzip", "br, GZIP", "br;q=0, gzip ; q=0.001", "gzip;q=1.0"};
    static const char *const no[] = {NULL,      "",         "br",
                                     "x-gzip2", "gzip;q=0", "gzip; Q=0.000, br;q=1"};
    for (size_t i = 0; i < COUNT(yes); i++) CHECK(http_accepts_coding(yes[i], "gzip"), "%zu", i);
    for (size_t i = 0; i < COUNT(no); i++) CHECK(!http_accepts_coding(no[i], "gzip"), "%zu", i);
}

static void test_a_disposition_carries_any_name(void **state) {
    (void)state;
    assert_string_equal(http_disposition(&test_arena, "inline", "é \"\\%\r\n.jpg"),
                        "inline; filename=\"_ _____.jpg\"; "
                        "filename*=UTF-8''%C3%A9%20%22%5C%25%0D%0A.jpg");
}

static void test_status_texts(void **state) {
    (void)state;
    assert_string_equal(http_status_text(404), "Not Found");
    assert_string_equal(http_status_text(-1), "Unknown Status");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_decoding),
        cmocka_unit_test(test_decoding_undoes_encoding),
        cmocka_unit_test(test_query_values),
        cmocka_unit_test(test_cookies),
        cmocka_unit_test(test_media_types),
        cmocka_unit_test(test_accepted_codings),
        cmocka_unit_test(test_a_disposition_carries_any_name),
        cmocka_unit_test(test_status_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
