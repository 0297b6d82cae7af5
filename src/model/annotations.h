/* What people say about a photo: its title, caption, tags, people, rating and place, and whether it
 * is archived. A photo has three layers of these. The file's own values are at the bottom, those of
 * its sidecars lie above them, and the owner's edits lie above both. Each field shows the value of
 * the highest layer that sets it. */
#pragma once

#include "base/arena.h"
#include "model/picture.h"

#define CAPTION_MAX_BYTES 4000
#define RATING_MAX 5

/* One layer. A zeroed struct sets nothing. An empty text is set, and so hides the layers below. */
struct annotations {
    const char *title;
    const char *caption;
    const char *tags; /* a list of model/names/labels.h, as `people` is */
    const char *people;
    struct optional_int rating;
    struct optional_int archived;
    bool has_place; /* with an unknown `place`, the layer says that the photo has none */
    struct place place;
    int rotation; /* see model/edits/rotation.h; only the owner's layer has one */
};

/* What a sidecar says about its photo, be it an XMP file or the JSON or CSV that `import` reads. */
struct sidecar_values {
    struct annotations annotations;
    struct taken_time time;
};

/* The layer of a file's own metadata. */
struct annotations annotations_of_file(const struct stored_description *description);

/* Gives each field from `upper` if that sets it, and else from `lower`. */
struct annotations annotations_over(struct annotations upper, struct annotations lower);
struct sidecar_values sidecar_values_over(struct sidecar_values upper, struct sidecar_values lower);

/* Names the fields that differ, as in "the title, the tags". NULL if none does. */
const char *annotations_difference(struct arena *a, const struct annotations *one,
                                   const struct annotations *other);
bool sidecar_values_differ(struct arena *a, const struct sidecar_values *one,
                           const struct sidecar_values *other);
