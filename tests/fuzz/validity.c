#include "validity.h"

#include <math.h>
#include <string.h>

#include "fuzz.h"

static uint32_t take_character(const uint8_t **at) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = *(*at)++;
    if (code < 0x80) return code;
    REQUIRE(code >= 0xc0 && code < 0xf8);
    int more = 1 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x3fU >> more;
    for (int i = 0; i < more; i++) {
        REQUIRE((**at & 0xc0) == 0x80);
        code = code << 6 | (*(*at)++ & 0x3f);
    }
    REQUIRE(code >= lowest[more] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff));
    return code;
}

void require_valid_line(const char *text, size_t capacity) {
    REQUIRE(memchr(text, '\0', capacity));
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        uint32_t code = take_character(&at);
        REQUIRE(code >= ' ' && (code < 0x7f || code > 0x9f));
    }
}

void require_valid_time(struct taken_time taken) {
    REQUIRE(date_is_valid(&taken));
}

static void require_valid_labels(const char list[LABELS_BYTES]) {
    REQUIRE(memchr(list, '\0', LABELS_BYTES));
    for (int count = 1; *list; count++) {
        struct label label;
        size_t length = strcspn(list, "\n");
        REQUIRE(count <= LABELS_MAX && length > 0 && length <= LABEL_MAX_BYTES);
        REQUIRE(labels_next(&list, &label));
        require_valid_line(label.text, sizeof label.text);
    }
}

void require_valid_description(const struct description *description) {
    struct exposure e = description->exposure;
    const double numbers[] = {e.seconds, e.f_number, e.iso, e.focal_length_mm};
    for (size_t i = 0; i < COUNT(numbers); i++) REQUIRE(numbers[i] >= 0 && numbers[i] <= 1e7);
    REQUIRE(e.iso == floor(e.iso));
    REQUIRE(fabs(description->place.latitude) <= 90 && fabs(description->place.longitude) <= 180);
    require_valid_line(description->camera, sizeof description->camera);
    require_valid_line(description->lens, sizeof description->lens);
    char caption[CAPTION_BYTES];
    memcpy(caption, description->caption, sizeof caption);
    for (char *at; (at = memchr(caption, '\n', sizeof caption));) *at = ' ';
    require_valid_line(caption, sizeof caption);
    require_valid_line(description->title, sizeof description->title);
    require_valid_labels(description->tags);
    require_valid_labels(description->people);
    REQUIRE(description->rating.value >= 0 && description->rating.value <= 5);
}
