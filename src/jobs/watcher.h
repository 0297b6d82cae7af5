/* Takes in the files that appear in watch_dir/ACCOUNT/. A scan of the folder (jobs/watch_scan.h)
 * finds them; inotify only brings the next scan forward. Make every call on the loop. */
#pragma once

#include "app/library.h"

struct watcher;
struct watcher *watcher_open(struct library *library);

/* A scan that is under way stops after the chunk that it is copying. The watcher then frees itself.
 */
void watcher_close(struct watcher *watcher);
