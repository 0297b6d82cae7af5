#include "base/macros.h"
#include "scan/program.h"

/* The most that leaves libclamav room for a file limit of twice as much; see limits.h. */
#define SCAN_MAX_BYTES (1000 * MIB)

int main(int argc, char **argv) {
    (void)argc;
    scan_program_main(argv, SCAN_MAX_BYTES);
}
