#include "model/annotations.h"

#include "base/text.h"

struct annotations annotations_of_file(const struct stored_description *description) {
    return (struct annotations){.title = description->title,
                                .caption = description->caption,
                                .tags = description->tags,
                                .people = description->people,
                                .rating = description->rating,
                                .has_place = place_is_known(description->place),
                                .place = description->place};
}

struct annotations annotations_over(struct annotations upper, struct annotations lower) {
    return (struct annotations){
        .title = upper.title ? upper.title : lower.title,
        .caption = upper.caption ? upper.caption : lower.caption,
        .tags = upper.tags ? upper.tags : lower.tags,
        .people = upper.people ? upper.people : lower.people,
        .rating = upper.rating.is_set ? upper.rating : lower.rating,
        .archived = upper.archived.is_set ? upper.archived : lower.archived,
        .has_place = upper.has_place || lower.has_place,
        .place = upper.has_place ? upper.place : lower.place,
        .rotation = upper.rotation ? upper.rotation : lower.rotation,
    };
}

struct sidecar_values sidecar_values_over(struct sidecar_values upper,
                                          struct sidecar_values lower) {
    return (struct sidecar_values){annotations_over(upper.annotations, lower.annotations),
                                   upper.time.known ? upper.time : lower.time};
}

static bool is_same_text(const char *one, const char *other) {
    return one == other || text_equal(one, other);
}

static bool is_same_number(struct optional_int one, struct optional_int other) {
    return one.is_set == other.is_set && one.value == other.value;
}

static bool is_same_place(const struct annotations *one, const struct annotations *other) {
    return one->has_place == other->has_place && one->place.latitude == other->place.latitude &&
           one->place.longitude == other->place.longitude;
}

const char *annotations_difference(struct arena *a, const struct annotations *one,
                                   const struct annotations *other) {
    const struct {
        const char *name;
        bool is_same;
    } fields[] = {
        {"the title", is_same_text(one->title, other->title)},
        {"the caption", is_same_text(one->caption, other->caption)},
        {"the tags", is_same_text(one->tags, other->tags)},
        {"the people", is_same_text(one->people, other->people)},
        {"the rating", is_same_number(one->rating, other->rating)},
        {"the place", is_same_place(one, other)},
        {"the rotation", one->rotation == other->rotation},
        {"whether it is archived", is_same_number(one->archived, other->archived)},
    };
    const char *names = NULL;
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (fields[i].is_same) continue;
        names = names ? arena_printf(a, "%s, %s", names, fields[i].name) : fields[i].name;
    }
    return names;
}

bool sidecar_values_differ(struct arena *a, const struct sidecar_values *one,
                           const struct sidecar_values *other) {
    return !date_equal(&one->time, &other->time) ||
           annotations_difference(a, &one->annotations, &other->annotations);
}
