#include "app/ingest/upload_pairing.h"

#include <string.h>

#include "app/photos/companions.h"
#include "app/sharing/albums.h"
#include "base/digest.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"
#include "store/photos/stem_groups.h"

/* Folders are only compared, so any text will do as one, and only its hash is kept. That gives
 * every row the same small size. */
bool upload_take_path(struct arena *a, struct commit *c, const char *text, struct err *e) {
    if (!text || !*text || version_is_from_guest(&c->upload) || c->upload.number > 1) return true;
    if (strlen(text) > PATH_MAX_BYTES)
        return fail(e, ERR_INVALID, "A path may have at most %d bytes.", PATH_MAX_BYTES);
    text += strspn(text, "/");
    if (text_after(text, "./")) text += strlen("./");

    const char *name = text + strlen(text);
    while (name > text && !strchr("/\\", name[-1])) name--;
    if (!*name) return fail(e, ERR_INVALID, "The path must end in the file's name.");
    if (strlen(name) > FILENAME_MAX_BYTES)
        return fail(e, ERR_INVALID, "A name may have at most %d bytes.", FILENAME_MAX_BYTES);

    const char *folder = arena_text(a, sha256_of(text, (size_t)(name - text)).hex);
    c->path = (struct path){c->upload.photo.owner_key, SOURCE_UPLOAD, folder, name};
    c->needs_same_name = name_file_class(a, name) == FILE_SIDECAR;
    return true;
}

/* A sidecar that has changed since its last upload is new, even if it goes back to earlier bytes.
 */
static bool check_sidecar(struct db *db, struct commit *c, struct err *e) {
    struct stem_group group;
    if (!c->needs_same_name) return true;
    if (!stem_group_read(db, &c->path, &group, e)) return false;
    for (size_t i = 0; i < group.count; i++) {
        if (!text_equal(group.files[i]->name, c->path.name)) continue;
        c->is_distinct = !text_equal(group.files[i]->version.sha256, c->upload.sha256);
        break;
    }
    return true;
}

static bool pair(struct db *db, const struct commit *c, struct err *e) {
    const struct version *upload = &c->upload;
    if (!c->path.name || c->was_committed_before || upload->status == STATUS_REJECTED) return true;

    struct photo_view view;
    const char *id = upload->duplicate_of ? upload->duplicate_of : upload->photo.id;
    int64_t modified_ms =
        upload->file_time_ms != TIME_UNKNOWN ? upload->file_time_ms : db_now_ms(db);
    if (!photos_find(db, id, c->path.owner_key, &view, e) ||
        !stem_group_save_upload(db, &c->path, modified_ms, view.current.photo.key, e)) {
        return false;
    }
    return !upload->duplicate_of || companions_pair_photo(db, &view.current, e);
}

bool upload_commit(struct db *db, struct commit *c, struct err *e) {
    return check_sidecar(db, c, e) && commit_write(db, c, e) && pair(db, c, e);
}

/* A file that has become a companion already is shown through its picture. A sidecar brings no
 * picture into the album, since it may be waiting under an older one of the same name. */
bool upload_add_to_album(struct db *db, const struct album *album, int64_t actor_key,
                         const char *photo_id, struct err *e) {
    struct photo_view view;
    const struct version *v = &view.current;
    if (!photos_find(db, photo_id, actor_key, &view, e)) return false;
    if (v->photo.role == ROLE_COMPANION) {
        struct stem_file file = stem_file_of(v);
        if (stem_file_class(db_arena(db), &file) == FILE_SIDECAR) return true;
        return album_add(db, album, actor_key, v->photo.parent_id, e);
    }
    return album_add(db, album, actor_key, photo_id, e) &&
           companions_mark_uploaded_to(db, v->photo.key, album->key, e) &&
           companions_pair_photo(db, v, e);
}
