/* Decides what a browser is given to play for a photo. The photo's clip is the video itself, the
 * video of a Live Photo, or the one inside a motion photo.
 *
 * The original is played if every browser can, and if the viewer could download it. Everyone else
 * gets a playback copy, which the transcode stage makes and which holds no metadata. So a link
 * without downloads shows its videos, and never gives out an original. */
#pragma once

#include "app/library.h"
#include "app/photos/download_source.h"

enum playback_status {
    PLAYBACK_NO_CLIP,
    PLAYBACK_READY,
    PLAYBACK_PREPARING,
    PLAYBACK_ON_DEMAND, /* the copy will be made once playback_request is called */
    PLAYBACK_FAILED,
    PLAYBACK_OFF, /* by the setting, or for lack of ffmpeg */
    PLAYBACK_STATUS_COUNT
};
extern const char *const playback_status_names[PLAYBACK_STATUS_COUNT]; /* NULL for no clip */

struct playback_source {
    enum playback_status status;
    struct version clip; /* the version whose file holds the clip */

    /* If it is ready, one of these is set. */
    struct blob copy;
    struct download_source original;
};

/* For the current version of a photo that the viewer may see. */
MUST_USE bool playback_find(struct db *db, const struct settings *settings,
                            const struct viewer *viewer, const struct version *v,
                            struct playback_source *source, struct err *e);

/* Says that someone is waiting for the clip's copy, which is then made before those that nobody has
 * opened. It does nothing if the copy is there, or has failed. */
MUST_USE bool playback_request(struct db *db, const struct version *clip, struct err *e);

/* Forgets a copy whose file is lost, and has it made again unless copies are made only on demand.
 */
MUST_USE bool playback_forget_copy(struct db *db, const struct settings *settings,
                                   const struct version *clip, struct err *e);

/* Whether the version gets a copy without being asked for one. */
bool playback_needs_copy(const struct version *v);
bool playback_copies_are_made(const struct settings *settings);
struct recipe playback_recipe(void);
