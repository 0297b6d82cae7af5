/* durable_publish takes its steps in order, and a failure before the rename keeps the old file. */
/* Runs on: sanitizers, disk. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../testing.h"
#include "base/buffer.h"
#include "base/durable.h"

static struct buffer seen;

static int note_folder(UNUSED int root_fd, const char *folder) {
    buffer_printf(&seen, "[%s]", folder);
    return 0;
}

static void expect_folders(const char *path, size_t from, const char *folders) {
    buffer_add_text(&seen, "");
    assert_int_equal(path_for_each_folder(AT_FDCWD, path, from, note_folder), 0);
    assert_string_equal(seen.bytes, folders);
    buffer_release(&seen);
}

static void test_the_folders_that_lead_to_a_path(UNUSED void **state) {
    expect_folders("a/b/c", 0, "[a][a/b]");
    expect_folders("/a/b/c", 0, "[/][/a][/a/b]");
    expect_folders("/a/b/c", 4, "[/a/b]");
    expect_folders("/a/b/c", 6, "");
}

static bool note_step(enum durable_step step, void *failing, struct err *e) {
    buffer_printf(&seen, "%d", step);
    return (int)step != *(int *)failing || fail(e, ERR_IO, "stopped");
}

static int64_t size_of(int root_fd, const char *path) {
    struct stat info;
    return fstatat(root_fd, path, &info, 0) == 0 ? info.st_size : -1;
}

static void test_a_file_is_replaced_only_after_its_sync(UNUSED void **state) {
    char folder[] = "/tmp/sleetgarden-durable-XXXXXX";
    assert_non_null(mkdtemp(folder));
    int root_fd = open(folder, O_DIRECTORY | O_CLOEXEC);
    close(openat(root_fd, "file", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    int failing = DURABLE_RENAME;
    struct durable_file file = {
        .root_fd = root_fd,
        .fd = openat(root_fd, "draft", O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
        .temporary_path = "draft",
        .path = "file",
        .label = "the file",
        .before = note_step,
        .context = &failing,
    };
    assert_int_equal(durable_write(file.fd, "new", 3), 0);

    struct err e;
    assert_false(durable_publish(&file, &e));
    assert_int_equal(size_of(root_fd, "file"), 0);
    failing = -1;
    assert_true(durable_publish(&file, &e));
    assert_int_equal(size_of(root_fd, "file"), 3);
    assert_string_equal(seen.bytes, "01012");

    buffer_release(&seen);
    close(file.fd);
    unlinkat(root_fd, "file", 0);
    close(root_fd);
    assert_int_equal(rmdir(folder), 0); /* so the draft is gone */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_folders_that_lead_to_a_path),
        cmocka_unit_test(test_a_file_is_replaced_only_after_its_sync),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
