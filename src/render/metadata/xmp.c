#include "render/metadata/xmp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "render/metadata/boilerplate.h"
#include "render/metadata/memory.h"

/* "1/250" or "2.8". */
static double parse_fraction(const struct line *line) {
    char *rest = NULL;
    double numerator = strtod(line->text, &rest);
    double denominator = *rest == '/' ? strtod(rest + 1, NULL) : 1;
    return denominator > 0 ? numerator / denominator : 0;
}

/* "52,30.5N", "52,30,30N", "-52.5", or "52.5" with its side in another property; else NAN. */
static double parse_degrees(const struct line *line, const struct line *separate_side) {
    char *rest = NULL;
    double signed_degrees = strtod(line->text, &rest);
    if (rest == line->text) return NAN;
    double degrees = fabs(signed_degrees);
    if (*rest == ',') degrees += strtod(rest + 1, &rest) / 60;
    if (*rest == ',') degrees += strtod(rest + 1, &rest) / 3600;
    rest += strspn(rest, " ");
    const char *side = *rest ? rest : separate_side->text;
    if (*side && strchr("SsWw", *side)) return -degrees;
    return !*rest || strchr("NnEe", *rest) ? copysign(degrees, signed_degrees) : NAN;
}

static void read_times(struct metadata *metadata, const struct line *texts) {
    static const enum time_tag tags[] = {[XMP_TIME_ORIGINAL] = TIME_XMP_ORIGINAL,
                                         [XMP_TIME_CREATED] = TIME_XMP_CREATED,
                                         [XMP_TIME_DIGITISED] = TIME_XMP_DIGITISED,
                                         [XMP_FILE_CREATED] = TIME_FILE_CREATED,
                                         [XMP_FILE_MODIFIED] = TIME_XMP_MODIFIED};
    for (size_t i = 0; i < COUNT(tags); i++) {
        metadata_offer_time(metadata, tags[i], taken_time_parse(texts[i].text, ""));
    }
}

/* These are copies of what the camera wrote into EXIF, so they only fill gaps. */
static void read_camera_values(struct metadata *metadata, const struct line *texts) {
    const struct description *known = &metadata->description;
    if (!*known->camera) metadata_set_camera(metadata, texts[XMP_MAKE].text, texts[XMP_MODEL].text);
    if (!*known->lens) metadata_set_lens(metadata, texts[XMP_LENS].text);
    if (!*known->lens) metadata_set_lens(metadata, texts[XMP_OLDER_LENS].text);
    if (!place_is_known(known->place)) {
        metadata_set_place(metadata, parse_degrees(&texts[XMP_LATITUDE], &texts[XMP_LATITUDE_SIDE]),
                           parse_degrees(&texts[XMP_LONGITUDE], &texts[XMP_LONGITUDE_SIDE]));
    }

    struct exposure from_exif = known->exposure;
    struct exposure exposure = {
        .seconds = parse_fraction(&texts[XMP_SECONDS]),
        .f_number = parse_fraction(&texts[XMP_F_NUMBER]),
        .iso = parse_fraction(&texts[*texts[XMP_ISO].text ? XMP_ISO : XMP_OLDER_ISO]),
        .focal_length_mm = parse_fraction(&texts[XMP_FOCAL_LENGTH])};
    metadata_set_exposure(metadata, exposure);
    metadata_set_exposure(metadata, from_exif);
    metadata->is_panorama |= *texts[XMP_PROJECTION].text != '\0';
}

static void read_texts(struct metadata *metadata, const struct line *texts) {
    const struct description *known = &metadata->description;
    if (!*known->title) metadata_set_title(metadata, texts[XMP_HEADLINE].text);
    metadata_set_title(metadata, texts[XMP_TITLE].text);
    if (!*known->caption) metadata_set_caption(metadata, texts[XMP_USER_COMMENT].text);
    metadata_set_caption(metadata, texts[XMP_CAPTION].text);
    metadata->has_xmp_caption |= !is_boilerplate(texts[XMP_CAPTION].text, known->camera);

    char *rest = NULL;
    double stars = strtod(texts[XMP_RATING].text, &rest);
    if (rest != texts[XMP_RATING].text) metadata_set_rating(metadata, stars);
}

/* Whether the keyword is one or more whole levels of a keyword in that list. */
static bool is_level_of_any(const char *keyword, const char *nested_keywords) {
    size_t length = strlen(keyword);
    for (const char *level = nested_keywords; *level; level += strcspn(level, "/\n") + 1) {
        if (strncasecmp(level, keyword, length) == 0 && strchr("/\n", level[length])) return true;
    }
    return false;
}

/* darktable and digiKam keep their own notes as keywords, such as "darktable/format/nef". */
static bool is_editors_note(const char *keyword) {
    return text_after(keyword, "darktable/") || text_after(keyword, "_Digikam_Internal_Tags_");
}

/* An editor that writes Travel/Portugal also writes Travel and Portugal as plain keywords, for
 * programs that know no nesting. Those are left out. */
static void read_tags(struct metadata *metadata, const struct xmp_packet *packet) {
    if (!*packet->keywords && !*packet->nested_keywords) return;
    metadata->has_xmp_tags = true;
    memset(metadata->description.tags, 0, sizeof metadata->description.tags);
    struct label label;
    for (const char *list = packet->nested_keywords; labels_next(&list, &label);) {
        if (!is_editors_note(label.text)) metadata_add_tag(metadata, label.text);
    }
    for (const char *list = packet->keywords; labels_next(&list, &label);) {
        if (!is_level_of_any(label.text, packet->nested_keywords))
            metadata_add_tag(metadata, label.text);
    }
}

static void read_people(struct metadata *metadata, const char *people) {
    for (struct label name; labels_next(&people, &name);) {
        bool is_unnamed_face = text_equal_any_case(name.text, "Unknown");
        if (!is_unnamed_face) metadata_add_person(metadata, name.text);
    }
}

struct xmp_error xmp_read(struct metadata *metadata, struct source *source, uint64_t offset,
                          uint64_t size, size_t memory_bytes) {
    struct xmp_packet packet = {0};
    struct xmp_error error = xmp_packet_parse(&packet, source, offset, size, memory_bytes);
    read_times(metadata, packet.texts);
    read_camera_values(metadata, packet.texts);
    read_texts(metadata, packet.texts);
    read_tags(metadata, &packet);
    read_people(metadata, packet.people);
    return error;
}

void metadata_read_xmp_at(struct metadata *metadata, struct source *source, uint64_t offset,
                          uint64_t size) {
    xmp_read(metadata, source, offset, SMALLER(size, XMP_MAX_BYTES), ALLOWANCE_BYTES);
}

void metadata_read_xmp(struct metadata *metadata, const uint8_t *block, size_t size) {
    struct source source;
    source_init_memory(&source, block, size);
    metadata_read_xmp_at(metadata, &source, 0, size);
}
