/* The real scanner, but it takes main.ndb and daily.ndb for the official databases, which only
 * ClamAV can sign. It is linked with this function in place of access. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "scan/program.h"

int access_or_plain(const char *path, int mode);

int access_or_plain(const char *path, int mode) {
    char plain[PATH_MAX];
    if (!text_ends_with(path, ".cvd")) return faccessat(AT_FDCWD, path, mode, 0);
    snprintf(plain, sizeof plain, "%.*s.ndb", (int)(strlen(path) - strlen(".cvd")), path);
    return faccessat(AT_FDCWD, plain, mode, 0);
}

int main(int argc, char **argv) {
    (void)argc;
    scan_program_main(argv, 4 * MIB);
}
