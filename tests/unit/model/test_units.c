/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "model/units.h"

#define REFUSED (-1)

struct row {
    const char *text;
    int64_t value;
};

static void check_rows(bool (*parse)(const char *, int64_t *), const struct row *rows) {
    for (; rows->text; rows++) {
        int64_t value = 0;
        CHECK((parse(rows->text, &value) ? value : REFUSED) == rows->value, "\"%s\"", rows->text);
    }
}

static void test_sizes(UNUSED void **state) {
    static const struct row rows[] = {
        {"25M", 25 * MIB},
        {"25 MB", 25 * MIB},
        {"25MiB", 25 * MIB},
        {"25m", 25 * MIB},
        {"0", 0},
        {"512", 512},
        {"3 bytes", 3},
        {"1k", KIB},
        {"1.5 GB", 1536 * MIB},
        {"2TiB", 2048 * GIB},
        {"", REFUSED},
        {"M", REFUSED},
        {"-1M", REFUSED},
        {"1e3", REFUSED},
        {"0x10", REFUSED},
        {"inf", REFUSED},
        {"1,5G", 1536 * MIB},
        {"0,125 GB", 128 * MIB},
        {"1,5", REFUSED},
        {"1,500 MB", REFUSED},
        {"1,000.5 MB", REFUSED},
        {"25.000", REFUSED},
        {"1.000.000", REFUSED},
        {"1 5G", REFUSED},
        {"25MM", REFUSED},
        {"99999999T", REFUSED},
        {0},
    };
    check_rows(units_parse_size, rows);
}

static void test_durations(UNUSED void **state) {
    static const struct row rows[] = {
        {"250ms", 250},
        {"30s", 30000},
        {"2m", 120000},
        {"24h", DAY_MS},
        {"30d", 30 * DAY_MS},
        {"2 Minutes", 120000},
        {"1.005s", 1005},
        {"0", 0},
        {"30", REFUSED},
        {"1h30m", REFUSED},
        {"1.500ms", REFUSED},
        {"-5s", REFUSED},
        {"1w", REFUSED},
        {"999999999999d", REFUSED},
        {0},
    };
    check_rows(units_parse_duration, rows);
}

static bool parse_switch(const char *text, int64_t *value) {
    bool on = false;
    bool ok = units_parse_switch(text, &on);
    *value = on;
    return ok;
}

static void test_switches(UNUSED void **state) {
    static const struct row rows[] = {
        {"true", 1}, {"Yes", 1}, {"ON", 1},     {"1", 1},       {"False", 0},      {"no", 0},
        {"off", 0},  {"0", 0},   {"", REFUSED}, {"2", REFUSED}, {"ture", REFUSED}, {0},
    };
    check_rows(parse_switch, rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sizes),
        cmocka_unit_test(test_durations),
        cmocka_unit_test(test_switches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
