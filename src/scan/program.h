/* sleetgarden-scan: the fork server around libclamav. */
#pragma once

#include <stdint.h>

/* All size limits derive from unpacked_bytes; see limits.h. */
_Noreturn void scan_program_main(char **argv, int64_t unpacked_bytes);
