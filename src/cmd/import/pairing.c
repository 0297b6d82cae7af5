#include "cmd/import/pairing.h"

#include <string.h>

#include "base/text.h"
#include "cmd/import/icloud.h"
#include "cmd/import/item_map.h"
#include "cmd/import/sidecar.h"
#include "cmd/import/takeout.h"
#include "model/names/junk.h"
#include "model/names/stems.h"

struct pairing {
    struct inventory *inventory;
    struct pairing_options options;
    struct arena scratch; /* for one item */

    /* See item_map.h. */
    json_t *json_files;
    json_t *folded;    /* the same files, by their folded names */
    json_t *files;     /* the others, in folders that have sidecars */
    json_t *stems;     /* the first file of each stem that has a sidecar */
    json_t *albums;    /* the JSON file that makes a folder an album */
    json_t *described; /* a file in each folder that has sidecars */
    json_t *folders;   /* by a folder's own name alone: a file in it, or NULL if several have it */

    struct item *item;  /* whose sidecar is sought */
    const char *sought; /* under that name */
    bool folds_names;
};

static const char *stem_of(struct pairing *p, const char *name) {
    struct takeout_name parts = takeout_split(&p->scratch, name);
    return arena_printf(&p->scratch, "%s%s", parts.stem, parts.counter);
}

/* Takeout writes an underscore for some characters, and cuts long names. */
static bool fits_title(struct pairing *p, const char *name, const char *title) {
    title = name_fold(&p->scratch, title);
    name = name_fold(&p->scratch, name);
    for (const char *at = takeout_split(&p->scratch, name).stem; *at; at++, title++) {
        if (!*title || (*at != *title && *at != '_')) return false;
    }
    return true;
}

static bool accept_sidecar(void *context, const char *name, bool is_vague) {
    struct pairing *p = context;
    struct item *file =
        item_map_find_beside(p->folds_names ? p->folded : p->json_files, p->item, name);
    if (!file) return false;
    struct sidecar *s = file->content;
    if (p->folds_names && (s->is_paired || s->is_ours)) return false;
    if (is_vague &&
        (!s->is_about_photo || s->is_ours || (s->title && !fits_title(p, p->sought, s->title)))) {
        return false;
    }
    p->item->details = s;
    s->is_paired = true;
    return true;
}

static bool seek_sidecar(struct pairing *p, struct item *item, const char *name) {
    p->item = item;
    p->sought = name;
    return takeout_find_sidecar(&p->scratch, name, accept_sidecar, p);
}

static void index_json(struct pairing *p, struct item *item) {
    if (!item->content) return;
    item_map_keep_first(p->json_files, item, item->name);
    item_map_keep_first(p->json_files, item, "");
    item_map_keep_first(p->folded, item, name_fold(&p->scratch, item->name));
}

static bool lacks_sidecar(struct pairing *p, const struct item *item) {
    return !item->content && !item->details && item_map_find_beside(p->json_files, item, "");
}

static void find_sidecar_as(struct pairing *p, struct item *item, const char *name) {
    if (!seek_sidecar(p, item, name)) return;
    item_map_keep_first(p->stems, item, stem_of(p, item->name));
    if (item->details->is_about_photo) item_map_keep_first(p->described, item, "");

    const char *title = item->details->title;
    struct takeout_name parts = takeout_split(&p->scratch, item->name);
    bool was_cut = title && strlen(title) > strlen(item->name) && !*parts.counter &&
                   text_ends_with(title, parts.ending) && fits_title(p, item->name, title);
    if (was_cut || item->details->is_ours) item->filename = title;
}

static void find_own_sidecar(struct pairing *p, struct item *item) {
    if (!lacks_sidecar(p, item)) return;
    item_map_keep_first(p->files, item, item->name);
    find_sidecar_as(p, item, item->name);
}

/* Takeout may change the case of a file's ending, and unpackers the form of its accents. */
static void find_sidecar_in_any_case(struct pairing *p, struct item *item) {
    if (!lacks_sidecar(p, item)) return;
    p->folds_names = true;
    find_sidecar_as(p, item, name_fold(&p->scratch, item->name));
    p->folds_names = false;
}

static bool share_sidecar(struct pairing *p, struct item *item, const char *stem) {
    const struct item *sibling = item_map_find_beside(p->stems, item, stem);
    if (sibling && !sibling->details->is_ours) item->details = sibling->details;
    return item->details != NULL;
}

/* An edited copy and the video of a Live Photo have no sidecar of their own, and share the
 * picture's. A-edited(1).jpg is a copy of A(1).jpg, or else a second copy of A.jpg. A Pixel's A.MP
 * belongs to A.MP.jpg. */
static void find_shared_sidecar(struct pairing *p, struct item *item) {
    if (!lacks_sidecar(p, item)) return;
    const char *unedited = takeout_unedited(&p->scratch, item->name);
    if (unedited && seek_sidecar(p, item, unedited)) return;

    enum file_class file_class = name_file_class(&p->scratch, item->name);
    if (file_class == FILE_OTHER || (file_class == FILE_PICTURE && !unedited)) return;
    const char *name = unedited ? unedited : item->name;
    struct takeout_name parts = takeout_split(&p->scratch, name);
    if (share_sidecar(p, item, stem_of(p, name))) return;
    if (!unedited) {
        share_sidecar(p, item,
                      arena_printf(&p->scratch, "%s%s%s", parts.stem, parts.ending, parts.counter));
    } else if (!item_map_find_beside(p->files, item, unedited)) {
        share_sidecar(p, item, parts.stem);
    }
}

/* A companion in an export gets its name back, and its picture's time, by which they pair. */
static void find_listed_files(struct pairing *p, struct item *item) {
    const struct sidecar *s = item->details;
    for (const struct listed_file *listed = s ? s->files : NULL; listed; listed = listed->next) {
        struct item *file = item_map_find_beside(p->files, item, listed->name);
        if (!file || file->details) continue;
        if (listed->xmp_sha256) {
            file->xmp_sha256 = listed->xmp_sha256;
        } else {
            file->filename = listed->filename;
            file->modified_ms = s->time_ms;
        }
    }
}

/* An album's JSON file is recognised by its contents, since Takeout names it in the owner's
 * language. */
static bool describes_album(struct pairing *p, const struct item *item) {
    const struct sidecar *s = item->content;
    return s->title && !s->is_about_photo && !strchr(stem_of(p, item->name), '.') &&
           (item->is_takeout || item_map_find_beside(p->described, item, "") ||
            text_equal(item->name, "metadata.json"));
}

static void classify_json(struct pairing *p, struct item *item) {
    const struct sidecar *s = item->content;
    if (!s) return;
    const char *problem = s->problem ? s->problem : s->flaw;
    bool is_used = item_map_find_beside(p->json_files, item, item->name)->content->is_paired;
    if (is_used && !problem) {
        item->fate = FATE_USED;
    } else if (is_used || (s->problem && text_equal(item->name, "metadata.json"))) {
        item_leave_out(p->inventory, item, FATE_FAULT, problem);
    } else if (describes_album(p, item)) {
        item_map_keep_first(p->albums, item, "");
        item->fate = FATE_USED;
    } else if (s->is_about_photo || !p->options.takes_all) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT,
                       s->problem          ? s->problem
                       : s->is_about_photo ? "a sidecar whose photo is not here; is a part missing?"
                                           : "JSON that is no sidecar (see --all)");
    }
}

static bool is_media(struct pairing *p, const struct item *item) {
    if (name_is_temporary(item->name)) return false;
    return item->looks_like_media || name_file_class(&p->scratch, item->name) != FILE_OTHER;
}

/* Returns the name of the item's folder, or "" if the item lies directly in the folder being
 * imported. */
static const char *folder_name(struct pairing *p, const struct item *item) {
    if (item->name <= item->relative) return "";
    char *folder =
        arena_copy(&p->scratch, item->relative, (size_t)(item->name - item->relative) - 1);
    const char *slash = strrchr(folder, '/');
    return slash ? slash + 1 : folder;
}

static void classify_photo(struct pairing *p, struct item *item) {
    bool is_described = item->details && item->details->is_about_photo;
    bool is_wanted = p->options.takes_all || is_described || item->xmp_sha256 || is_media(p, item);
    if (item->details && item->details->is_trashed) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT, "it was in the trash of Google Photos");
    } else if (!is_wanted) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT,
                       name_is_temporary(item->name)
                           ? "a file that was never finished"
                           : "no picture or video by its name (see --all)");
    } else {
        const char *name = folder_name(p, item);
        const struct item *other = item_map_get(p->folders, name);
        size_t length = (size_t)(item->name - item->path);
        bool is_alone = other ? (size_t)(other->name - other->path) == length &&
                                    memcmp(other->path, item->path, length) == 0
                              : !json_object_get(p->folders, name);
        item_map_set(p->folders, name, is_alone ? item : NULL);
    }
}

static bool folder_is_album(struct pairing *p, const struct item *item, const char *name) {
    if (!p->options.albums_from_folders || !*name || item->has_generic_folder) return false;
    const struct item *described = item_map_find_beside(p->described, item, "");
    bool is_takeout = item->is_takeout || (described && !described->details->is_ours);
    bool is_archive = item->details && item->details->is_archived;
    return !takeout_is_year_title(name) && !(is_takeout && (takeout_has_year(name) || is_archive));
}

/* If several folders have one name, their albums are named by the whole path, so that 2023/Summer
 * and 2024/Summer do not become one album. */
static void choose_album(struct pairing *p, struct item *item) {
    const struct item *file = item_map_find_beside(p->albums, item, "");
    const char *name = folder_name(p, item);
    if (file) {
        const char *title = file->content->title;
        if (*title && !takeout_is_year_title(title)) item->album = title;
    } else if (folder_is_album(p, item, name)) {
        item->album = item_map_get(p->folders, name)
                          ? arena_text(&p->inventory->arena, name)
                          : arena_copy(&p->inventory->arena, item->relative,
                                       (size_t)(item->name - item->relative) - 1);
    }
}

void pairing_run(struct inventory *inventory, struct pairing_options options) {
    static void (*const steps[])(struct pairing *, struct item *) = {
        index_json,        find_own_sidecar, find_sidecar_in_any_case, find_shared_sidecar,
        find_listed_files, classify_json,    classify_photo,           choose_album};
    struct pairing p = {.inventory = inventory, .options = options};
    json_t **maps[] = {&p.json_files, &p.folded,    &p.files,  &p.stems,
                       &p.albums,     &p.described, &p.folders};
    for (size_t i = 0; i < COUNT(maps); i++) *maps[i] = json_object();

    icloud_apply(inventory);
    for (size_t i = 0; i < COUNT(steps); i++) {
        for (struct item *item = inventory->first; item; item = item->next) {
            if (item->fate == FATE_OPEN) steps[i](&p, item);
            arena_release(&p.scratch);
        }
    }
    for (size_t i = 0; i < COUNT(maps); i++) json_decref(*maps[i]);
}
