/* Host names are looked up off the loop. This program has its own resolver, which asks no one. */
/* Runs on: sanitizers, disk. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "rig.h"

#include "base/text.h"

static atomic_int lookups_held;
static atomic_bool is_holding;

static int look_up_number(const char *number, const char *service, const struct addrinfo *hints,
                          struct addrinfo **found) {
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    return real(number, service, hints, found);
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                struct addrinfo **pai) {
    if (text_after(name, "127.0.0.")) return look_up_number(name, service, req, pai);
    if (text_equal(name, "twice.test")) {
        return look_up_number("127.0.0.2", service, req, pai) ||
               look_up_number("127.0.0.1", service, req, &(*pai)->ai_next);
    }
    lookups_held++;
    while (is_holding) uv_sleep(1);
    lookups_held--;
    return EAI_NONAME;
}

static const char *const urls[ADAPTER_COUNT] = {
    [ADAPTER_WEBHOOK] = "http://nowhere.test",
    [ADAPTER_REDIS] = "redis://nowhere.test",
    [ADAPTER_ALERT] = "smtp://nowhere.test?to=a@b",
};

static void test_an_unknown_host_is_unreachable(UNUSED void **state) {
    for (enum adapter adapter = 0; adapter < ADAPTER_COUNT; adapter++) {
        assert_ends(rig_send(adapter, urls[adapter]), DELIVERY_UNREACHABLE, "cannot find the host");
    }
}

static void test_cancelling_does_not_wait_for_a_lookup(UNUSED void **state) {
    for (enum adapter adapter = 0; adapter < ADAPTER_COUNT; adapter++) {
        is_holding = true;
        struct parcel *parcel = rig_send(adapter, urls[adapter]);
        AWAIT(lookups_held == 1);
        publisher_cancel(rig.publisher, &parcel->delivery);
        assert_ends(parcel, DELIVERY_CANCELLED, "cancelled");
        assert_int_equal(lookups_held, 1);
        is_holding = false;
        AWAIT(lookups_held == 0);
    }
}

static void test_redis_is_sought_at_each_address(UNUSED void **state) {
    int port = PEER({"}", "$3\r\n1-1\r\n"})->port;
    assert_ends(rig_send(ADAPTER_REDIS, TEXTF("redis://twice.test:%d", port)), DELIVERY_ACCEPTED,
                "");
}

int main(void) {
    setenv("no_proxy", "*", 1);
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_an_unknown_host_is_unreachable),
        RIG_TEST(test_cancelling_does_not_wait_for_a_lookup),
        RIG_TEST(test_redis_is_sought_at_each_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
