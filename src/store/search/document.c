#include "store/search/document.h"

#include <string.h>

#include "model/places/gazetteer.h"
#include "store/db/query.h"
#include "store/photos/version_row.h"
#include "store/search/terms.h"

#define COPIES " WHERE copy.parent_key = p.key AND copy.role = 'copy'"
#define SHOWN(field) "coalesce(edited_" field ", sidecar_" field ", file_" field ")"

static void col_terms(struct query *q, struct buffer *terms) {
    struct arena *a = db_arena(q->db);
    char *marks = col_text(q);
    for (char *space = marks; (space = strchr(space, ' '));) *space = '\n';
    buffer_add_text(terms, marks);

    struct taken_time time = col_date(q);
    terms_add_date(terms, &time, (enum date_source)COL_NAME(q, date_source_names));
    terms_add_labels(a, terms, &tag_marks, col_text(q));
    terms_add_labels(a, terms, &person_marks, col_text(q));
    terms_add_words(terms, "", col_text(q));
}

static void add_town(struct buffer *terms, struct place place, struct document *document) {
    struct named_place town;
    if (!place_is_known(place) || !gazetteer_at(place, &town)) return;
    document->town_id = town.id;
    buffer_printf(terms, TOWN_MARK "%u\n", town.id);
}

/* The owner is shown every guest who sent a copy of the photo. The members of an album are shown
 * only those who sent it to that album, so nobody else may find it by their names. */
static bool add_copies(struct db *db, int64_t key, struct buffer *terms, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT printf('~m%d ', owner_key), printf('%s %s', guest_name, caption)"
                           " FROM photos WHERE parent_key = ?1 AND role = 'copy' UNION ALL"
                           " SELECT printf('~a%d ', album_key), guest_name FROM photos"
                           " CROSS JOIN album_photos ON photo_key = key"
                           " WHERE parent_key = ?1 AND role = 'copy' AND is_duplicate",
                           INT(key));
    while (query_next(&q)) {
        const char *mark = col_text(&q);
        terms_add_words(terms, mark, col_text(&q));
    }
    return query_close(&q, e);
}

bool document_read(struct db *db, int64_t key, struct document *document, struct err *e) {
    /* clang-format off */
    struct query q = QUERY(db,
        "SELECT " CELL_COLUMNS ","
        " printf('_m%d _s%s _k%s %s %s %s %s %s %s %s %s %s %s %s %s ', p.owner_key, p.status, kind,"
        "   (SELECT '_p' || p.key FROM shares WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   (SELECT group_concat('_e' || share_key, ' ') FROM share_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   iif(is_favourite, '_f', ''), iif(is_screenshot, '_screenshot', ''),"
        "   (SELECT group_concat('_v' || user_key, ' ') FROM favourites WHERE photo_key = p.key),"
        "   CASE shelf WHEN 0 THEN '_o' WHEN 1 THEN '_t' END || p.owner_key,"
        "   iif(deleted_ms IS NULL AND number = 1, '_g' || guest_key, ''),"
        "   (SELECT group_concat('_a' || album_key, ' ') FROM album_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(role = 'copy', '_c' || p.owner_key, ''),"
        "   (SELECT group_concat('_b' || album_key, ' ') FROM photos copy"
        "    CROSS JOIN album_photos ON photo_key = copy.key" COPIES
        "    AND copy.deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(in_archive, '_h' || p.owner_key, ''), '_r' || " SHOWN("rating") "),"
        " sort_time, date_source, " SHOWN("tags") ", " SHOWN("people") ","
        " printf('%s %s %s %s %s %s', filename, coalesce(caption, sidecar_caption, file_caption),"
        "   " SHOWN("title") ", camera, lens, guest_name),"
        " EXISTS (SELECT 1 FROM photos copy" COPIES ")"
        " FROM photos p CROSS JOIN versions v ON v.photo_key = p.key AND number = current_number"
        " WHERE p.key = ? AND role IS NOT 'companion'", INT(key));
    /* clang-format on */
    *document = (struct document){.terms = "", .cells = {EMPTY_CELL, EMPTY_CELL, EMPTY_CELL}};
    if (!query_next(&q)) return query_close(&q, e);

    struct buffer terms = {0};
    add_town(&terms, col_cells(&q, document->cells), document);
    col_terms(&q, &terms);
    bool has_copies = col_int(&q);
    bool ok = query_close(&q, e);
    if (ok && has_copies) ok = add_copies(db, key, &terms, e);
    document->terms = terms_sort(db_arena(db), &terms);
    buffer_release(&terms);
    return ok;
}

bool document_read_indexed_terms(struct db *db, int64_t key, const char **terms, struct err *e) {
    struct query q = QUERY(db, "SELECT terms FROM search_documents WHERE photo_key = ?", INT(key));
    *terms = query_next(&q) ? col_text(&q) : "";
    return query_close(&q, e);
}
