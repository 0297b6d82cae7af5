/* Any bytes, read as IPTC, Photoshop's resources, a PNG's text or XMP with keywords and faces, give
 * values that the server will accept. */
/* Runs on: sanitizers. */
#include <stdlib.h>

#include "fuzz.h"
#include "render/metadata/png_text.h"
#include "validity.h"

static void require_valid(const struct metadata *metadata) {
    require_valid_time(metadata->taken);
    require_valid_time(metadata->lesser_time);
    require_valid_description(&metadata->description);
}

/* All readers add to one struct, as the blocks of one file do. */
static void check(const uint8_t *bytes, size_t size) {
    struct metadata metadata = {0};
    metadata_read_iptc(&metadata, bytes, size);
    require_valid(&metadata);
    metadata_read_photoshop(&metadata, bytes, size);
    require_valid(&metadata);
    for (enum png_text which = 0; which < PNG_TEXT_COUNT; which++) {
        uint8_t *text = exact_copy(bytes, size);
        png_text_read(&metadata, which, text, size);
        free(text);
        require_valid(&metadata);
    }
}

#define IPTC \
    "\x1c\x02\x05\0\4Pier\x1c\x02\x19\x80\2\0\4M\xf6we\x1c\x02\x37\0\01019930000" \
    "\x1c\x02\x3c\0\013113638+0200\x1c\x02\x78\0\010DSC00019"

static void add_seeds(void) {
    SEED(IPTC);
    SEED("8BIM\x04\x25\2ab\0\0\0\0\1x\0"
         "8BIM\x04\x04\0\0\0\0\0\x3e" IPTC);
    SEED("\niptc\n      9\n1c02190004\n73656173\n");
    SEED("Tue, 19 Jul 2011 11:36:38 +0200");
    SEED("<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'"
         " xmlns:d='http://purl.org/dc/elements/1.1/' xmlns:x='http://ns.adobe.com/xap/1.0/'"
         " xmlns:l='http://ns.adobe.com/lightroom/1.0/'"
         " xmlns:m='http://www.metadataworkinggroup.com/schemas/regions/'>"
         "<r:Description x:Rating='4.5' x:CreateDate='1993-07' d:title='&#10;T'>"
         "<d:subject><r:li>a&#9;b</r:li><r:li>c</r:li></d:subject>"
         "<l:hierarchicalSubject><r:li>c|d|</r:li></l:hierarchicalSubject>"
         "<m:Regions><r:li m:Name='Zo&#235;'><m:Type>Face</m:Type></r:li></m:Regions>"
         "</r:Description></r:RDF>");
}

const struct target target = {add_seeds, check, .rounds = 3000};
