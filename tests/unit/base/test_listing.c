/* A folder's listing is sorted, and is empty after a failure. */
/* Runs on: sanitizers, disk. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../testing.h"
#include "base/listing.h"

static const char *const in_order[] = {".hidden", "B", "a", "a b", "é"};
static struct arena arena;
static const char *folder;
static int fd;

static int make_folder(UNUSED void **state) {
    const char *temp = getenv("TMPDIR");
    folder = mkdtemp(arena_printf(&arena, "%s/listing-XXXXXX", temp ? temp : "/tmp"));
    CHECK(folder, "no folder");
    fd = open(folder, O_DIRECTORY);
    for (size_t i = COUNT(in_order); i-- > 0;) assert_int_equal(mkdirat(fd, in_order[i], 0700), 0);
    return 0;
}

static int remove_folder(UNUSED void **state) {
    for (size_t i = 0; i < COUNT(in_order); i++) unlinkat(fd, in_order[i], AT_REMOVEDIR);
    close(fd);
    int result = rmdir(folder);
    arena_release(&arena);
    return result;
}

static void test_names_come_in_the_order_of_their_bytes(UNUSED void **state) {
    struct listing listing;
    struct err e;
    assert_true(listing_read(&arena, AT_FDCWD, folder, COUNT(in_order), &listing, &e));
    assert_int_equal(listing.count, COUNT(in_order));
    for (size_t i = 0; i < COUNT(in_order); i++) assert_string_equal(listing.names[i], in_order[i]);
    assert_null(listing.names[listing.count]);
    assert_true(listing_read(&arena, fd, "a", 0, &listing, &e) && !listing.names[0]);
}

static void test_a_failure_gives_no_names(UNUSED void **state) {
    struct listing listing;
    struct err e;
    assert_false(listing_read(&arena, fd, ".", COUNT(in_order) - 1, &listing, &e));
    assert_true(e.code == ERR_TOO_LARGE && listing.count == 0 && !listing.names[0]);
    assert_true(!listing_read(&arena, fd, "missing", 1, &listing, &e) && errno == ENOENT);
    assert_string_equal(e.text, "cannot list missing: No such file or directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_names_come_in_the_order_of_their_bytes),
        cmocka_unit_test(test_a_failure_gives_no_names),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
