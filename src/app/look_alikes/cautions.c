#include "app/look_alikes/cautions.h"

#include "store/look_alikes/uses.h"

const char *const caution_names[CAUTION_COUNT] = {"link",  "companions", "motion", "versions",
                                                  "pages", "text",       "shared", "private"};

const char *const caution_sentences[CAUTION_COUNT] = {
    [CAUTION_LINK] = "One copy has a link",
    [CAUTION_COMPANIONS] = "One copy has files that came with it",
    [CAUTION_MOTION] = "One copy has a moving part",
    [CAUTION_VERSIONS] = "One copy has other versions",
    [CAUTION_PAGES] = "One copy may have more pages or layers",
    [CAUTION_TEXT] = "One copy has words that another lacks",
    [CAUTION_SHARED] = "One copy is in a shared album or library, which would show the other photo",
    [CAUTION_PRIVATE] = "One copy has details that others would see on the photo that stays",
};

static bool has_details(const struct version *v) {
    struct annotations shown = version_annotations(v);
    const char *texts[] = {shown.title, shown.caption, shown.tags, shown.people};
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (texts[i] && *texts[i]) return true;
    }
    return place_is_known(shown.place);
}

bool cautions_find(struct db *db, const struct version *current, bool applies[CAUTION_COUNT],
                   struct err *e) {
    const char *type = current->picture.content_type;
    applies[CAUTION_MOTION] = current->description.clip.size_bytes > 0;
    applies[CAUTION_PAGES] =
        text_equal(type, "image/tiff") || text_equal(type, "image/vnd.adobe.photoshop");
    applies[CAUTION_PRIVATE] = false;
    if (has_details(current) &&
        !uses_lacks_audience(db, current->photo.key, &applies[CAUTION_PRIVATE], e))
        return false;
    return uses_has_own_text(db, current, &applies[CAUTION_TEXT], e) &&
           uses_has_own_audience(db, current->photo.key, &applies[CAUTION_SHARED], e) &&
           uses_has_link(db, current->photo.key, &applies[CAUTION_LINK], e) &&
           uses_has_companion(db, current->photo.key, &applies[CAUTION_COMPANIONS], e) &&
           uses_has_other_version(db, current, &applies[CAUTION_VERSIONS], e);
}
