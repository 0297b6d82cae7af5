/* On a really full disk SQLite cannot even delete, so a file holds some room back for it.
 * Private to store/; it blocks. */
#pragma once

#include <stdbool.h>

/* Drops the file when room runs out or a write has just failed for lack of it, and makes it again
 * when there is plenty. Returns whether room is short. */
bool ballast_tend(int folder_fd, bool has_hit_full_disk);
