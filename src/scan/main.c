/* The entry point of sleetgarden-scan. The rest is in program.c, so that tests can build a scanner
 * with smaller limits. */
#include "base/macros.h"
#include "scan/program.h"

/* libclamav's limit on one file is set to twice this, and must stay below 2 GiB; see limits.h. */
#define SCAN_MAX_BYTES (1000 * MIB)

int main(int argc, char **argv) {
    (void)argc;
    scan_program_main(argv, SCAN_MAX_BYTES);
}
