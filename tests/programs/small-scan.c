/* The real scanner with a limit of 1 MiB, so that tests reach its limits in no time. */
#include "base/macros.h"
#include "scan/program.h"

int main(int argc, char **argv) {
    (void)argc;
    scan_program_main(argv, MIB);
}
