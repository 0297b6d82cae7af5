/* Runs a target under libFuzzer. The last argument is its corpus: a folder, which gets the seeds,
 * or one file to try again. */
#include <stdio.h>
#include <sys/stat.h>

#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char *corpus;

void seed_add(const void *bytes, size_t size) {
    static int count;
    struct buffer path = {0};
    buffer_printf(&path, "%s/seed-%d", corpus, ++count);
    FILE *file = fopen(path.bytes, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    buffer_release(&path);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    corpus = (*argv)[*argc - 1];
    struct stat status;
    if (stat(corpus, &status) == 0 && S_ISDIR(status.st_mode)) target.sow();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    target.check(bytes, size);
    return 0;
}
