/* The setters of struct metadata, which clean up values and drop the useless ones, whether they
 * come from EXIF, IPTC, XMP or a movie. */
#include "render/metadata/metadata.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/annotations.h"
#include "model/dates/photo_date.h"
#include "model/names/labels.h"
#include "render/metadata/boilerplate.h"
#include "render/metadata/text.h"

/* Whether `time` is a more exact one within the day, month or year that `period` gives. */
static bool lies_within(const struct taken_time *time, const struct taken_time *period) {
    return time->precision < period->precision &&
           text_after(date_format(time).text, date_format(period).text);
}

/* Editors often copy only the day into the better tag, so an exact time of that day is kept. */
void metadata_offer_time(struct metadata *metadata, enum time_tag tag, struct taken_time time) {
    bool is_lesser = tag >= TIME_FILE_CREATED;
    struct taken_time *kept = is_lesser ? &metadata->lesser_time : &metadata->taken;
    enum time_tag *kept_tag = is_lesser ? &metadata->lesser_tag : &metadata->taken_tag;
    if (!time.known || time.wall_s > date_of_day(DATE_LAST_YEAR, 12, 31).wall_s) return;
    bool is_better = !kept->known || tag <= *kept_tag;
    if (is_better) *kept_tag = tag;
    if (kept->known && lies_within(kept, &time)) return;
    if (is_better || lies_within(&time, kept)) *kept = time;
}

/* "OLYMPUS IMAGING CORP." becomes "OLYMPUS". */
static void shorten_to_brand(char *make) {
    static const char *const tails[] = {" corp",    " company",  " co.",     " co,",
                                        " inc",     " ltd",      " imaging", " optical",
                                        " techwin", " computer", " camera",  " electronics"};
    for (size_t i = 0; i < COUNT(tails); i++) {
        char *tail = strcasestr(make, tails[i]);
        if (tail) tail[tail > make && tail[-1] == ',' ? -1 : 0] = '\0';
    }
}

/* Whether the model already names the brand, as "KODAK DX4530" does for "EASTMAN KODAK". */
static bool begins_with_a_word_of(const char *model, const char *brand) {
    while (*brand) {
        size_t length = strcspn(brand, " ");
        if (strncasecmp(model, brand, length) == 0) return true;
        brand += length + strspn(brand + length, " ");
    }
    return false;
}

void metadata_set_camera(struct metadata *metadata, const char *make, const char *model) {
    char brand[NAME_BYTES];
    char name[NAME_BYTES];
    LINE_COPY(brand, make);
    LINE_COPY(name, model);
    if (!*brand && !*name) return;
    shorten_to_brand(brand);

    char camera[2 * NAME_BYTES];
    snprintf(camera, sizeof camera, "%s %s", begins_with_a_word_of(name, brand) ? "" : brand, name);
    LINE_COPY(metadata->description.camera, camera);
}

void metadata_set_lens(struct metadata *metadata, const char *lens) {
    bool is_placeholder = lens[strspn(lens, " -.0mf/F")] == '\0'; /* "----", "0.0 mm f/0.0" */
    if (!is_placeholder) LINE_COPY(metadata->description.lens, lens);
}

void metadata_set_caption(struct metadata *metadata, const char *caption) {
    struct description *description = &metadata->description;
    struct line line = line_from_bytes(caption, strlen(caption));
    description->is_screenshot |= text_equal(line.text, "Screenshot"); /* Apple's comment */
    if (!is_boilerplate(line.text, description->camera)) TEXT_COPY(description->caption, line.text);
}

void metadata_set_title(struct metadata *metadata, const char *title) {
    struct description *description = &metadata->description;
    struct line line = line_from_bytes(title, strlen(title));
    if (!is_boilerplate(line.text, description->camera)) LINE_COPY(description->title, line.text);
}

void metadata_set_rating(struct metadata *metadata, double stars) {
    if (!(stars >= -1 && stars <= RATING_MAX)) return;
    metadata->description.rating = (struct optional_int){true, (int32_t)lround(fmax(stars, 0))};
}

static void add_label(char list[LABELS_BYTES], const char *text) {
    struct label label;
    LINE_COPY(label.text, text);
    labels_add(list, label.text);
}

void metadata_add_tag(struct metadata *metadata, const char *tag) {
    add_label(metadata->description.tags, tag);
}

void metadata_add_person(struct metadata *metadata, const char *name) {
    add_label(metadata->description.people, name);
}

void metadata_set_content_id(struct metadata *metadata, const char *id) {
    if (content_id_is_valid(id)) TEXT_COPY(metadata->content_id, id);
}

static void set_if_valid(double *number, double value) {
    if (value != 0 && exposure_number_is_valid(value)) *number = value;
}

void metadata_set_exposure(struct metadata *metadata, struct exposure exposure) {
    struct exposure *kept = &metadata->description.exposure;
    set_if_valid(&kept->seconds, exposure.seconds);
    set_if_valid(&kept->f_number, round(exposure.f_number * 100) / 100);
    set_if_valid(&kept->iso, round(exposure.iso));
    set_if_valid(&kept->focal_length_mm, round(exposure.focal_length_mm * 100) / 100);
}

void metadata_set_place(struct metadata *metadata, double latitude, double longitude) {
    const double steps = 1e7; /* in a degree: about a centimetre each */
    struct place place = {round(latitude * steps) / steps, round(longitude * steps) / steps};
    if (place_is_valid(place) && place_is_known(place)) metadata->description.place = place;
}
