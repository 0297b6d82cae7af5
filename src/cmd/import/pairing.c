#include "cmd/import/pairing.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cmd/import/sidecar.h"
#include "cmd/import/takeout.h"
#include "model/names/junk.h"
#include "model/names/stems.h"

/* The endings of videos, in addition to those that name_file_class knows as a picture's
 * companions. */
#define VIDEO_ENDINGS \
    " .m4v .3gp .3g2 .avi .mkv .webm .mts .m2ts .mpg .mpeg .wmv .mp .insv .insp .mpo" \
    " .mxf .braw .r3d .crm .nev .360 .mod .tod .vob .dv .flv .ogv "

/* The maps are JSON objects that hold item pointers as integers. A key is a folder's path followed
 * by a name in it. */
struct pairing {
    struct inventory *inventory;
    struct pairing_options options;
    struct arena scratch; /* for one item */
    json_t *json_files;
    json_t *stems;     /* the first file of each stem that has a sidecar */
    json_t *albums;    /* the JSON file that makes a folder an album */
    json_t *described; /* a file in each folder that has sidecars */
    json_t *folders;   /* by a folder's own name alone: a file in it, or NULL if several have it */

    struct item *item;  /* whose sidecar is sought */
    const char *sought; /* under that name */
};

static const char *key_of(char key[PATH_MAX], const struct item *neighbour, const char *name) {
    snprintf(key, PATH_MAX, "%.*s%s", (int)(neighbour->name - neighbour->path), neighbour->path,
             name);
    return key;
}

static struct item *map_get(json_t *map, const char *key) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (struct item *)(intptr_t)json_integer_value(json_object_get(map, key));
}

static void map_set(json_t *map, const char *key, struct item *item) {
    json_object_set_new_nocheck(map, key, json_integer((intptr_t)item));
}

static struct item *find_beside(json_t *map, const struct item *neighbour, const char *name) {
    char key[PATH_MAX];
    return map_get(map, key_of(key, neighbour, name));
}

static void keep_first(json_t *map, struct item *item, const char *name) {
    char key[PATH_MAX];
    if (!find_beside(map, item, name)) map_set(map, key_of(key, item, name), item);
}

static const char *stem_of(struct pairing *p, const char *name) {
    struct takeout_name parts = takeout_split(&p->scratch, name);
    return arena_printf(&p->scratch, "%s%s", parts.stem, parts.counter);
}

/* Takeout writes an underscore for some characters, and cuts long names. */
static bool fits_title(struct pairing *p, const char *name, const char *title) {
    for (const char *at = takeout_split(&p->scratch, name).stem; *at; at++, title++) {
        if (!*title || (*at != *title && *at != '_')) return false;
    }
    return true;
}

static bool accept_sidecar(void *context, const char *name, bool is_vague) {
    struct pairing *p = context;
    struct item *file = find_beside(p->json_files, p->item, name);
    if (!file) return false;
    const struct sidecar *s = file->content;
    if (is_vague &&
        (!s->is_about_photo || s->is_ours || (s->title && !fits_title(p, p->sought, s->title)))) {
        return false;
    }
    p->item->details = s;
    file->content->is_paired = true;
    return true;
}

static bool seek_sidecar(struct pairing *p, struct item *item, const char *name) {
    p->item = item;
    p->sought = name;
    return takeout_find_sidecar(&p->scratch, name, accept_sidecar, p);
}

static void index_json(struct pairing *p, struct item *item) {
    if (item->content) keep_first(p->json_files, item, item->name);
}

static void find_own_sidecar(struct pairing *p, struct item *item) {
    if (item->content || !seek_sidecar(p, item, item->name)) return;
    keep_first(p->stems, item, stem_of(p, item->name));
    if (item->details->is_about_photo) keep_first(p->described, item, "");

    const char *title = item->details->title;
    struct takeout_name parts = takeout_split(&p->scratch, item->name);
    bool was_cut = title && strlen(title) > strlen(item->name) && !*parts.counter &&
                   text_ends_with(title, parts.ending) && fits_title(p, item->name, title);
    if (was_cut || item->details->is_ours) item->filename = title;
}

/* An edited copy and the video of a Live Photo have no sidecar of their own, and share the
 * picture's. */
static void find_shared_sidecar(struct pairing *p, struct item *item) {
    if (item->content || item->details) return;
    const char *unedited = takeout_unedited(&p->scratch, item->name);
    if (unedited && seek_sidecar(p, item, unedited)) return;
    const char *stem = stem_of(p, unedited ? unedited : item->name);
    const struct item *sibling = find_beside(p->stems, item, stem);
    enum file_class file_class = name_file_class(&p->scratch, item->name);
    bool may_share = file_class != FILE_OTHER && (unedited || file_class != FILE_PICTURE);
    if (sibling && may_share && !sibling->details->is_ours) item->details = sibling->details;
}

/* An album's JSON file is recognised by its contents, since Takeout names it in the owner's
 * language. */
static bool describes_album(struct pairing *p, const struct item *item) {
    const struct sidecar *s = item->content;
    return s->title && !s->is_about_photo && !strchr(stem_of(p, item->name), '.') &&
           (item->is_takeout || find_beside(p->described, item, "") ||
            text_equal(item->name, "metadata.json"));
}

static void classify_json(struct pairing *p, struct item *item) {
    const struct sidecar *s = item->content;
    if (!s) return;
    const char *problem = s->problem ? s->problem : s->flaw;
    bool is_used = find_beside(p->json_files, item, item->name)->content->is_paired;
    if (is_used && !problem) {
        item->fate = FATE_USED;
    } else if (is_used || (s->problem && text_equal(item->name, "metadata.json"))) {
        item_leave_out(p->inventory, item, FATE_FAULT, problem);
    } else if (describes_album(p, item)) {
        keep_first(p->albums, item, "");
        item->fate = FATE_USED;
    } else if (s->is_about_photo || !p->options.takes_all) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT,
                       s->problem          ? s->problem
                       : s->is_about_photo ? "a sidecar whose photo is not here; is a part missing?"
                                           : "JSON that is no sidecar (see --all)");
    }
}

static bool has_media_name(struct pairing *p, const char *name) {
    const char *ending = takeout_split(&p->scratch, name).ending;
    return name_file_class(&p->scratch, name) != FILE_OTHER ||
           strcasestr(VIDEO_ENDINGS, arena_printf(&p->scratch, " %s ", ending));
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
    bool is_wanted = p->options.takes_all || is_described || has_media_name(p, item->name);
    if (item->details && item->details->is_trashed) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT, "it was in the trash of Google Photos");
    } else if (!is_wanted) {
        item_leave_out(p->inventory, item, FATE_LEFT_OUT,
                       name_is_temporary(item->name)
                           ? "a file that was never finished"
                           : "no picture or video by its name (see --all)");
    } else {
        const char *name = folder_name(p, item);
        const struct item *other = map_get(p->folders, name);
        size_t length = (size_t)(item->name - item->path);
        bool is_alone = other ? (size_t)(other->name - other->path) == length &&
                                    memcmp(other->path, item->path, length) == 0
                              : !json_object_get(p->folders, name);
        map_set(p->folders, name, is_alone ? item : NULL);
    }
}

/* If several folders have one name, their albums are named by the whole path, so that 2023/Summer
 * and 2024/Summer do not become one album. */
static void choose_album(struct pairing *p, struct item *item) {
    const struct item *file = find_beside(p->albums, item, "");
    const char *title = folder_name(p, item);
    if (!file && !p->options.albums_from_folders) return;
    if (file && *file->content->title) title = file->content->title;
    if (!*title || takeout_is_year_folder(title)) return;
    item->album = file || map_get(p->folders, title)
                      ? arena_text(&p->inventory->arena, title)
                      : arena_copy(&p->inventory->arena, item->relative,
                                   (size_t)(item->name - item->relative) - 1);
}

void pairing_run(struct inventory *inventory, struct pairing_options options) {
    static void (*const steps[])(struct pairing *, struct item *) = {
        index_json,    find_own_sidecar, find_shared_sidecar,
        classify_json, classify_photo,   choose_album};
    struct pairing p = {.inventory = inventory, .options = options};
    json_t **maps[] = {&p.json_files, &p.stems, &p.albums, &p.described, &p.folders};
    for (size_t i = 0; i < COUNT(maps); i++) *maps[i] = json_object();

    for (size_t i = 0; i < COUNT(steps); i++) {
        for (struct item *item = inventory->first; item; item = item->next) {
            if (item->fate == FATE_OPEN) steps[i](&p, item);
            arena_release(&p.scratch);
        }
    }
    for (size_t i = 0; i < COUNT(maps); i++) json_decref(*maps[i]);
}
