#include "app/photos/annotations.h"

#include "app/photos/edits.h"
#include "app/sharing/access.h"

struct annotations annotations_shown_to(const struct viewer *viewer, const struct version *v) {
    struct annotations all =
        edits_are_shown_to(viewer) ? version_annotations(v) : annotations_of_file(&v->description);
    if (!viewer->link) return all;

    struct annotations shown = {.title = all.title, .caption = all.caption};
    if (access_may_locate(viewer, v)) {
        shown.has_place = all.has_place;
        shown.place = all.place;
    }
    return shown;
}
