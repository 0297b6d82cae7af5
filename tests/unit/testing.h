/* cmocka, after the headers that it needs, and seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/err.h"

#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#pragma pop_macro("fail")

/* cmocka's fail_msg calls its fail(), whose name base/err.h has taken. */
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))

/* Like assert_true, but it names the row of a table, and analysers see that it does not return. */
#define CHECK(condition, ...) \
    do { \
        if (condition) break; \
        print_error(__VA_ARGS__); \
        print_error(": not %s\n", #condition); \
        _fail(__FILE__, __LINE__); \
        abort(); \
    } while (0)

/* cmocka's own skip() gives no reason, so this prints one for tests/run.js. */
#define SKIP_BECAUSE(reason) \
    do { \
        print_message("skipped: %s\n", reason); \
        skip(); \
    } while (0)

static inline size_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % limit;
}
