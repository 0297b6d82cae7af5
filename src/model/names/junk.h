/* Tells from a path that a file is not one of its owner's photos. WebDAV, `import` and watched
 * folders all go by these rules. Each takes a whole path, as some depend on the folders above. */
#pragma once

#include <stdbool.h>

/* Whether any part of the path is what systems leave behind, like .DS_Store, @eaDir, a recycle bin
 * or the previews inside a library of Apple's Photos. */
bool path_is_junk(const char *text);

/* Whether it is junk that may be a real file: one that was deleted, is in a snapshot, or that
 * Android has not finished writing. */
bool path_is_in_trash(const char *text);

/* Whether the name is one that programs give to a file while they write it. */
bool name_is_temporary(const char *name);
