/* Takes in what appears in watch_dir/ACCOUNT/. A sweep (jobs/watch_scan.h) finds it; inotify only
 * brings the next sweep forward. On the loop only. */
#pragma once

#include "app/library.h"

struct watcher;
struct watcher *watcher_open(struct library *library);

/* A sweep that is under way ends within a chunk of its file. It then frees itself. */
void watcher_close(struct watcher *watcher);
