#include "render/video/tags.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/video/probe.h"

#define APPLE "com.apple.quicktime."

/* The keys of Apple, Android and ffmpeg, and the types of boxes in `udta` and `ilst`. Where a probe
 * has several for one tag, the last wins. */
static const struct {
    const char *name;
    enum tag tag;
} names[] = {
    {"\251day", TAG_DATE},
    {"date", TAG_DATE},
    {"date_recorded", TAG_DATE},
    {APPLE "creationdate", TAG_DATE},
    {"com.samsung.android.utc_offset", TAG_OFFSET},
    {"samsung.android.utc_offset", TAG_OFFSET},
    {"\251xyz", TAG_PLACE},
    {"location", TAG_PLACE},
    {APPLE "location.ISO6709", TAG_PLACE},
    {"\251mak", TAG_MAKE},
    {"make", TAG_MAKE},
    {"maker", TAG_MAKE},
    {"com.android.manufacturer", TAG_MAKE},
    {APPLE "make", TAG_MAKE},
    {"\251mod", TAG_MODEL},
    {"\251mdl", TAG_MODEL},
    {"model", TAG_MODEL},
    {"com.android.model", TAG_MODEL},
    {APPLE "model", TAG_MODEL},
    {"com.android.version", TAG_ANDROID},
    {APPLE "content.identifier", TAG_CONTENT_ID},
    {"\251nam", TAG_TITLE},
    {"titl", TAG_TITLE},
    {"title", TAG_TITLE},
    {APPLE "displayname", TAG_TITLE},
    {APPLE "title", TAG_TITLE},
    {"\251des", TAG_CAPTION},
    {"desc", TAG_CAPTION},
    {"dscp", TAG_CAPTION},
    {"description", TAG_CAPTION},
    {APPLE "description", TAG_CAPTION},
    {"\251cmt", TAG_COMMENT},
    {"comment", TAG_COMMENT},
    {APPLE "comment", TAG_COMMENT},
    {"\251key", TAG_KEYWORDS},
    {"keyw", TAG_KEYWORDS},
    {"keywords", TAG_KEYWORDS},
    {APPLE "keywords", TAG_KEYWORDS},
    {APPLE "rating.user", TAG_RATING},
};

void tags_set(struct tags *tags, const char *name, const char *text) {
    for (size_t i = 0; *text && i < COUNT(names); i++) {
        if (text_equal(name, names[i].name)) TEXT_COPY(tags->texts[names[i].tag], text);
    }
}

/* ffprobe writes an underscore for each dot in a tag's name. */
static void copy_probed_tag(const char *probe, const char *name, char text[CAPTION_BYTES]) {
    char key[80];
    snprintf(key, sizeof key, "format.tags.%s", name);
    for (char *dot = key + strlen("format.tags."); (dot = strchr(dot, '.'));) *dot = '_';
    probe_value(probe, key, text, CAPTION_BYTES);
}

void tags_read_probe(struct tags *tags, const char *probe) {
    char text[CAPTION_BYTES];
    for (size_t i = 0; i < COUNT(names); i++) {
        copy_probed_tag(probe, names[i].name, text);
        tags_set(tags, names[i].name, text);
    }

    /* A time without a zone comes from the IDIT chunk of an AVI, which holds a camera's clock. */
    copy_probed_tag(probe, "creation_time", text);
    struct taken_time created = taken_time_parse(text, "");
    if (!created.known) return;
    tags->created = created;
    tags->is_from_camera |= !created.is_utc;
}

/* Phones, and the few makers of cameras that know their time zone, write UTC as they should. A file
 * that names no maker comes from a phone or a program. */
static bool has_local_header(const struct tags *tags) {
    static const char *const utc_makers[] = {"apple", "google", "samsung", "sony", "dji"};
    const char *make = tags->texts[TAG_MAKE];
    if (*tags->texts[TAG_ANDROID]) return false;
    for (size_t i = 0; !tags->is_from_camera && i < COUNT(utc_makers); i++) {
        if (strncasecmp(make, utc_makers[i], strlen(utc_makers[i])) == 0) return false;
    }
    return tags->is_from_camera || *make;
}

/* Gives an instant in UTC the file's offset, or else marks it as lacking one. */
static struct taken_time from_utc(struct taken_time time, const struct tags *tags) {
    struct taken_time zone = taken_time_parse("2000-01-02 12:00", tags->texts[TAG_OFFSET]);
    time.has_offset = true;
    time.is_utc = !zone.has_offset || zone.is_utc;
    time.offset_minutes = zone.offset_minutes;
    time.wall_s += zone.offset_minutes * 60LL;
    return date_is_valid(&time) ? time : (struct taken_time){0};
}

/* A date in the tags is preferred to the header's creation time: it often has a time zone, and
 * survives an export that resets the header. One without a time of day is only a last resort. */
static struct taken_time taken_time_of(const struct tags *tags) {
    struct taken_time written = taken_time_parse(tags->texts[TAG_DATE], tags->texts[TAG_OFFSET]);
    if (written.is_utc) return from_utc(written, tags);
    if (written.known && written.precision == PRECISION_SECOND) return written;
    if (!tags->created.known) return written;

    struct taken_time header = {.known = true, .wall_s = tags->created.wall_s};
    return has_local_header(tags) ? header : from_utc(header, tags);
}

/* ISO 6709 in degrees: "+32.0929+034.8620+028.516/". */
static void apply_place(const char *text, struct metadata *metadata) {
    char *rest;
    double latitude = strtod(text, &rest);
    if (*rest == '+' || *rest == '-') metadata_set_place(metadata, latitude, strtod(rest, NULL));
}

/* Programs and drones put their settings, versions and ids into the comment. */
static bool is_written_by_a_person(const char *comment) {
    return !strchr(comment, '=') && !text_after(comment, "vid:") &&
           !strpbrk((char[]){*comment, '\0'}, "{<") && comment[strspn(comment, "0123456789.")];
}

static void apply_keywords(const char *list, struct metadata *metadata) {
    char copy[CAPTION_BYTES];
    TEXT_COPY(copy, list);
    for (char *rest = copy; rest;) metadata_add_tag(metadata, strsep(&rest, ",;"));
}

void tags_apply(const struct tags *tags, struct metadata *metadata) {
    const char(*texts)[CAPTION_BYTES] = tags->texts;
    struct taken_time taken = taken_time_of(tags);
    if (taken.known) metadata->taken = taken;
    apply_place(texts[TAG_PLACE], metadata);
    metadata_set_camera(metadata, texts[TAG_MAKE], texts[TAG_MODEL]);
    metadata_set_content_id(metadata, texts[TAG_CONTENT_ID]);
    if (is_written_by_a_person(texts[TAG_COMMENT]))
        metadata_set_caption(metadata, texts[TAG_COMMENT]);
    metadata_set_caption(metadata, texts[TAG_CAPTION]);
    metadata_set_title(metadata, texts[TAG_TITLE]);
    apply_keywords(texts[TAG_KEYWORDS], metadata);
    if (isdigit((unsigned char)*texts[TAG_RATING]))
        metadata_set_rating(metadata, strtod(texts[TAG_RATING], NULL));
}
