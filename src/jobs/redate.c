/* The cursor task that works out stale dates again; see store/photos/dates.h. The list of stale
 * photos is its position, so it saves none. */
#include "jobs/cursor_task.h"
#include "store/photos/dates.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"

#define PHOTOS_PER_STEP 100

static bool plan(struct db *db, struct cursor_task *task, struct err *e) {
    bool any = false;
    if (!dates_any_stale(db, &any, e)) return false;
    task->plan = any ? CURSOR_SAVE : CURSOR_SLEEP;
    task->progress.is_automatic = true;
    return true;
}

static bool save(struct db *db, UNUSED struct cursor_task *task, struct err *e) {
    for (int i = 0; i < PHOTOS_PER_STEP; i++) {
        int64_t key = 0;
        struct photo_view view;
        bool has_changed = false;
        if (!dates_take_stale(db, &key, e)) return false;
        if (!key) break;
        if (!photos_find_key(db, key, &view, e) ||
            !dates_refresh(db, &view.current, &has_changed, e)) {
            return false;
        }
        if (has_changed && !changes_note_photo(db, key, e)) return false;
    }
    return true;
}

const struct cursor_task_type redate_task = {
    .actor = "redate",
    .writes_much = true,
    .plan = plan,
    .save = save,
};
