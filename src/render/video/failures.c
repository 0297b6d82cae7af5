#include "render/video/failures.h"

#include <inttypes.h>

#include "model/video/containers.h"

bool video_corrupt(struct decoding *d, const char *why) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_CORRUPT, "The video is damaged: %s.", why);
    return false;
}

bool video_truncated(struct decoding *d) {
    failure_set(d->failure, FAILURE_PERMANENT, REASON_TRUNCATED,
                "The file ends after %" PRIu64 " bytes, before the video does.", d->source.size);
    return false;
}

bool video_is_only_sound(struct decoding *d) {
    const struct container *container = container_of(d->content_type);
    if (container) d->content_type = container->sound_type;
    return decoding_unsupported(d, "a sound recording");
}
