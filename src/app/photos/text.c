#include "app/photos/text.h"

#include "base/text.h"
#include "store/photos/texts.h"
#include "store/queue/stage_results.h"
#include "workers/tesseract.h"

bool text_ocr_is_available(const struct settings *settings) {
    return settings->ocr != OCR_NEVER &&
           tesseract_find(&(struct tesseract){0}, &settings->ocr_languages);
}

/* The hint comes from the largest thumbnail, in which a long receipt is too narrow to show lines.
 */
static bool is_long_strip(struct dimensions upright) {
    return upright.height > 3 * upright.width &&
           upright.height > 2 * variant_dimensions(VARIANT_L, upright).height;
}

bool text_is_read_without_hint(const struct settings *settings, const struct version *v) {
    return settings->ocr == OCR_ALWAYS || v->description.is_screenshot ||
           is_long_strip(v->picture.upright);
}

bool text_is_ruled_out(const struct settings *settings, const struct version *v) {
    return v->picture.text_hint == HINT_NO_TEXT && !text_is_read_without_hint(settings, v);
}

/* The text holds more than the thumbnails show: small print, and a document's later pages. So it is
 * only for those who may have a picture's preview, or the document itself. */
static bool check_may_read(const struct viewer *viewer, const struct version *v, struct err *e) {
    if (!access_may_download(viewer))
        return fail(e, ERR_DENIED, "This link allows no downloads, so it gives no text either.");
    return v->picture.kind != KIND_DOCUMENT || access_may_locate(viewer, v) ||
           fail(e, ERR_DENIED,
                "This link hides places, so it gives neither a document nor its text.");
}

bool text_find(struct db *db, const struct settings *settings, const struct viewer *viewer,
               const char *photo_id, const char **text, struct err *e) {
    struct photo_view view;
    struct stage_result result;
    const struct version *v = &view.current;
    *text = NULL;
    if (!access_find(db, viewer, photo_id, &view, e) || !check_may_read(viewer, v, e)) return false;
    if (!version_may_be_read(v)) return true;
    if (!texts_find_of_version(db, v->key, text, e) ||
        !allow_missing(stage_results_find(db, v->key, CONSUMER_TEXT, &result, e), e))
        return false;
    bool was_read = result.revision > 0 && !text_equal(result.text, TEXT_RESULT_UNREAD);
    if (!**text && !was_read && !text_is_ruled_out(settings, v)) *text = NULL;
    return true;
}
