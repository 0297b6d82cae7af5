/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "model/address.h"

static void test_endpoints(UNUSED void **state) {
    static const char *const rows[][2] = {
        {"127.0.0.1:8420", "127.0.0.1"},
        {"LocalHost:8420", "127.0.0.1"},
        {":8420", "0.0.0.0"},
        {"[::]:8420", "::"},
        {"[2001:db8::1]:8420", "2001:db8::1"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct endpoint endpoint;
        CHECK(endpoint_parse(rows[i][0], &endpoint) && endpoint.port == 8420, "%s", rows[i][0]);
        assert_string_equal(endpoint.host, rows[i][1]);
    }
}

static void test_what_is_no_endpoint(UNUSED void **state) {
    static const char *const rows[] = {
        "",
        "8420",
        "127.0.0.1",
        "127.0.0.1:",
        "127.0.0.1:65536",
        "127.0.0.1:-1",
        "127.1:80",
        "nas:80",
        "[]:80",
        "[::1]",
        "2001:db8::1:80",
        "http://127.0.0.1:80",
        "[0000:0000:0000:0000:0000:0000:0000:0000:0000:0000]:80",
    };
    struct endpoint endpoint;
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK(!endpoint_parse(rows[i], &endpoint), "%s", rows[i]);
}

static void test_networks(UNUSED void **state) {
    static const char *const rows[][3] = {
        /* the network, an address inside, and one outside */
        {"127.0.0.1", "::ffff:127.0.0.1", "127.0.0.2"},
        {"10.1.2.3/8", "10.255.255.255", "11.0.0.0"},
        {"172.16.0.0/12", "172.31.0.1", "172.32.0.1"},
        {"0.0.0.0/0", "203.0.113.1", "2001:db8::1"},
        {"2001:db8::/33", "2001:db8:7fff::1", "2001:db8:8000::1"},
        {"::/0", "::1", "local"},
    };
    struct network network;
    for (size_t i = 0; i < COUNT(rows); i++) {
        CHECK(network_parse(rows[i][0], &network) && network_contains(&network, rows[i][1]) &&
                  !network_contains(&network, rows[i][2]),
              "%s", rows[i][0]);
    }
    static const char *const refused[] = {"", "10.0.0.0/", "10.0.0.0/33", "::/129", "10/8", "*"};
    for (size_t i = 0; i < COUNT(refused); i++)
        CHECK(!network_parse(refused[i], &network), "%s", refused[i]);
}

static bool share_a_group(const char *one, const char *other) {
    return strcmp(address_group_of(one).text, address_group_of(other).text) == 0;
}

static void test_a_group_is_one_ipv4_address_or_an_ipv6_64(UNUSED void **state) {
    assert_true(share_a_group("2001:db8::1", "2001:db8::ffff:2"));
    assert_true(share_a_group("192.0.2.1", "::ffff:192.0.2.1"));
    assert_false(share_a_group("2001:db8::1", "2001:db8:0:1::1"));
    assert_false(share_a_group("192.0.2.1", "192.0.2.2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_endpoints),
        cmocka_unit_test(test_what_is_no_endpoint),
        cmocka_unit_test(test_networks),
        cmocka_unit_test(test_a_group_is_one_ipv4_address_or_an_ipv6_64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
