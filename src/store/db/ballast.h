/* On a completely full disk SQLite cannot even delete rows. So a ballast file holds some space, and
 * is removed when the database needs it. Private to store/. It blocks on the disk. */
#pragma once

#include <stdbool.h>

/* Removes the ballast when free space runs out or a write has just failed for lack of it, and makes
 * it again when there is plenty. Returns whether space is short. */
bool ballast_tend(int folder_fd, bool has_hit_full_disk);
