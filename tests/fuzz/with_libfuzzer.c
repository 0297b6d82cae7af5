/* Runs a target under libFuzzer. The last argument is its corpus: a folder, which gets the seeds,
 * or one file to try again. libFuzzer's own limits count the time on the wall, which says little
 * on a busy machine; these count the processor's. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>

#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define HANG_SECONDS 30

static const char *corpus;

void seed_add(const void *bytes, size_t size) {
    static int count;
    struct buffer path = {0};
    buffer_printf(&path, "%s/seed-%d", corpus, ++count);
    FILE *file = fopen(path.bytes, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    buffer_release(&path);
}

static void on_time_used_up(int signal UNUSED) {
    raise(SIGUSR1); /* libFuzzer finishes the input, prints its figures and exits */
}

static void on_hang(int signal UNUSED) {
    abort(); /* libFuzzer keeps the input */
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = on_time_used_up}, NULL);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_hang}, NULL);
    corpus = (*argv)[*argc - 1];
    struct stat status;
    if (stat(corpus, &status) == 0 && S_ISDIR(status.st_mode)) target.add_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    target.check(bytes, size);
    return 0;
}
