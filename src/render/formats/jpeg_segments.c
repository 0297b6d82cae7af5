#include "render/formats/jpeg_segments.h"

#include <string.h>

/* A segment begins with its name and a zero. If that is `name`, *rest is what follows. */
static bool is_named(struct source *source, struct jpeg_span segment, const char *name,
                     struct jpeg_span *rest) {
    size_t size = strlen(name) + 1;
    const uint8_t *head = segment.size > size ? source_peek(source, segment.offset, size) : NULL;
    if (!head || memcmp(head, name, size) != 0) return false;
    *rest = (struct jpeg_span){segment.offset + size, segment.size - size};
    return true;
}

static void note_profile_piece(struct jpeg_segments *s, struct source *source,
                               struct jpeg_span piece) {
    const uint8_t *number_and_count = source_peek(source, piece.offset, 2);
    if (!number_and_count || piece.size < 2) return;
    struct jpeg_span *place = &s->profile_pieces[number_and_count[0]];
    if (place->size > 0) return;
    *place = (struct jpeg_span){piece.offset + 2, piece.size - 2};
    s->profile_piece_count = number_and_count[1];
}

void jpeg_segments_note(struct jpeg_segments *s, struct source *source, struct jpeg_span segment) {
    struct jpeg_span rest;
    if (is_named(source, segment, "Exif", &rest)) {
        if (s->exif.size == 0) s->exif = segment;
    } else if (is_named(source, segment, "http://ns.adobe.com/xap/1.0/", &rest)) {
        if (s->xmp.size == 0) s->xmp = rest;
    } else if (is_named(source, segment, "Photoshop 3.0", &rest)) {
        if (s->photoshop.size == 0) s->photoshop = rest;
    } else if (is_named(source, segment, "ICC_PROFILE", &rest)) {
        note_profile_piece(s, source, rest);
    }
}

/* A camera set to Adobe RGB embeds no profile. It gives EXIF's InteroperabilityIndex as "R03",
 * and these are all twelve bytes of that entry, in either byte order. */
static bool says_adobe_rgb(struct source *source, struct jpeg_span exif) {
    const uint8_t *block = source_peek(source, exif.offset, exif.size);
    return block && (memmem(block, exif.size, "\1\0\2\0\4\0\0\0R03", 12) ||
                     memmem(block, exif.size, "\0\1\0\2\0\0\0\4R03", 12));
}

/* The size of the whole ICC profile; 0 if a piece is missing. */
static size_t profile_bytes(const struct jpeg_segments *s) {
    size_t size = 0;
    for (size_t i = 1; i <= s->profile_piece_count; i++) {
        if (s->profile_pieces[i].size == 0) return 0;
        size += s->profile_pieces[i].size;
    }
    return size;
}

static bool read_profile(const struct jpeg_segments *s, struct decoding *d) {
    if (!decoding_reserve_profile(d, profile_bytes(s))) return false;
    struct colour_space *colour = &d->colour;
    for (size_t i = 1; colour->profile && i <= s->profile_piece_count; i++) {
        struct jpeg_span piece = s->profile_pieces[i];
        uint8_t *to = colour->profile + colour->profile_size;
        colour->profile_size += source_copy(&d->source, piece.offset, to, piece.size);
    }
    return true;
}

bool jpeg_segments_read(const struct jpeg_segments *s, struct decoding *d) {
    if (s->exif.size > 0) {
        decoding_read_exif(d, s->exif.offset, s->exif.size);
        if (says_adobe_rgb(&d->source, s->exif)) d->colour = colour_adobe_rgb;
    }
    if (s->photoshop.size > 0) {
        const uint8_t *resources = source_peek(&d->source, s->photoshop.offset, s->photoshop.size);
        if (resources) metadata_read_photoshop(&d->metadata, resources, s->photoshop.size);
    }
    if (s->xmp.size > 0) decoding_read_xmp(d, s->xmp.offset, s->xmp.size);
    return read_profile(s, d);
}
