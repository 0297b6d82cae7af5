#include "app/look_alikes/cautions.h"

#include "store/look_alikes/uses.h"

const char *const caution_names[CAUTION_COUNT] = {"link",  "companions", "motion", "versions",
                                                  "pages", "text",       "shared"};

const char *const caution_sentences[CAUTION_COUNT] = {
    [CAUTION_LINK] = "One copy has a link",
    [CAUTION_COMPANIONS] = "One copy has files that came with it",
    [CAUTION_MOTION] = "One copy has a moving part",
    [CAUTION_VERSIONS] = "One copy has other versions",
    [CAUTION_PAGES] = "One copy may have more pages or layers",
    [CAUTION_TEXT] = "One copy has words that another lacks",
    [CAUTION_SHARED] = "One copy is in a shared album, which would show the other photo instead",
};

bool cautions_find(struct db *db, const struct version *current, bool applies[CAUTION_COUNT],
                   struct err *e) {
    const char *type = current->picture.content_type;
    applies[CAUTION_MOTION] = current->description.clip.size_bytes > 0;
    applies[CAUTION_PAGES] =
        text_equal(type, "image/tiff") || text_equal(type, "image/vnd.adobe.photoshop");
    return uses_has_own_text(db, current, &applies[CAUTION_TEXT], e) &&
           uses_has_own_audience(db, current->photo.key, &applies[CAUTION_SHARED], e) &&
           uses_has_link(db, current->photo.key, &applies[CAUTION_LINK], e) &&
           uses_has_companion(db, current->photo.key, &applies[CAUTION_COMPANIONS], e) &&
           uses_has_other_version(db, current, &applies[CAUTION_VERSIONS], e);
}
