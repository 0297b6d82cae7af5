/* sleetgarden-scan: the fork server around libclamav. */
#pragma once

#include <stdint.h>

/* max_bytes bounds one file together with all that is unpacked from it. */
_Noreturn void scan_program_main(char **argv, int64_t max_bytes);
