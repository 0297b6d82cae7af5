#include "cmd/import/icloud.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "cmd/import/icloud_csv.h"
#include "cmd/import/item_map.h"
#include "cmd/import/sidecar.h"
#include "model/names/stems.h"

#define DELETED "it was in Recently Deleted"

struct icloud {
    struct inventory *inventory;
    struct arena scratch; /* for one item */
    json_t *lists;        /* a list of details in each folder that has one */
    json_t *files;        /* by their folder and folded name */
    json_t *names;        /* by the folded name alone; NULL if different photos have it */
};

static bool is_in_folder(const struct item *item, const char *folder) {
    size_t length = strlen(folder);
    if ((size_t)(item->name - item->path) < length + 2) return false;
    const char *start = item->name - length - 1;
    return start[-1] == '/' && strncasecmp(start, folder, length) == 0;
}

bool icloud_expects_list(const struct item *item) {
    return fnmatch("Photo Details*", item->name, FNM_CASEFOLD) == 0 || is_in_folder(item, "Albums");
}

static struct sidecar *details_of(struct icloud *c, struct item *item) {
    if (!item->details) item->details = ARENA_NEW(&c->inventory->arena, struct sidecar);
    return item->details;
}

/* Apple writes the lists of favourites and hidden photos like details with no other column. */
static bool holds_details(const struct item *item) {
    return item->list && item->list->kind == ICLOUD_DETAILS && !is_in_folder(item, "Albums");
}

static void index_list(struct icloud *c, struct item *item) {
    if (holds_details(item)) item_map_keep_first(c->lists, item, "");
}

static void index_file(struct icloud *c, struct item *item) {
    if (item->list || item->content) return;
    if (is_in_folder(item, "Recently Deleted") && item->name > item->relative) {
        item_leave_out(c->inventory, item, FATE_LEFT_OUT, DELETED);
    } else if (item_map_find_beside(c->lists, item, "")) {
        item->has_generic_folder = true;
        item_map_keep_first(c->files, item, name_fold(&c->scratch, item->name));
    }
}

static void apply_details(struct icloud *c, struct item *item) {
    if (!holds_details(item)) return;
    for (const struct icloud_row *row = item->list->rows; row; row = row->next) {
        struct item *file = item_map_find_beside(c->files, item, name_fold(&c->scratch, row->name));
        if (!file || file->details) continue;
        struct sidecar *s = details_of(c, file);
        s->is_about_photo = true;
        s->time = row->time;
        s->time_ms = row->time.known ? date_instant_ms(&row->time) : 0;
        s->is_favourite = row->is_favourite;
        s->values = row->is_hidden ? "{\"archived\":true}" : "{\"archived\":false}";
        if (row->is_deleted) item_leave_out(c->inventory, file, FATE_LEFT_OUT, DELETED);
    }
}

static int64_t time_of(const struct item *item) {
    return item->details ? item->details->time_ms : 0;
}

static void index_name(struct icloud *c, struct item *item) {
    if (item->list || item->content) return;
    if (!item->has_generic_folder && !is_in_folder(item, "Photos")) return;
    const char *name = name_fold(&c->scratch, item->name);
    const struct item *other = item_map_get(c->names, name);
    if (!json_object_get(c->names, name)) {
        item_map_set(c->names, name, item);
    } else if (other &&
               (other->size_bytes != item->size_bytes || time_of(other) != time_of(item))) {
        item_map_set(c->names, name, NULL);
    }
}

static void add_to_album(struct icloud *c, struct item *file, const char *title) {
    struct sidecar *s = details_of(c, file);
    if (text_equal(title, "Favorites") || text_equal(title, "Favourites")) {
        s->is_favourite = true;
    } else {
        sidecar_add_album(&c->inventory->arena, s, title);
    }
}

/* A list holds only names, which cameras use again. A name that several photos have is reported and
 * not guessed at, since the album may be shared. */
static void apply_album(struct icloud *c, struct item *item) {
    if (!item->list || item->list->kind != ICLOUD_ALBUM || !is_in_folder(item, "Albums")) return;
    const char *title =
        arena_copy(&c->inventory->arena, item->name, strlen(item->name) - strlen(".csv"));
    const char *example = NULL;
    long long unplaced = 0;
    bool is_ambiguous = false;
    for (const struct icloud_row *row = item->list->rows; row; row = row->next) {
        const char *name = name_fold(&c->scratch, row->name);
        struct item *file = item_map_get(c->names, name);
        if (file) {
            add_to_album(c, file, title);
        } else if (unplaced++ == 0) {
            example = row->name;
            is_ambiguous = json_object_get(c->names, name) != NULL;
        }
    }
    if (unplaced == 0 || item->list->flaw) return;
    item_leave_out(c->inventory, item, FATE_LEFT_OUT,
                   arena_printf(&c->scratch, "the album lacks %lld of its files, such as %s, %s",
                                unplaced, example,
                                is_ambiguous ? "since several photos have that name"
                                             : "which is not here; is a part missing?"));
}

static void settle_list(struct icloud *c, struct item *item) {
    const struct icloud_list *list = item->list;
    if (!list) return;
    bool is_from_icloud =
        list->kind || !is_in_folder(item, "Albums") || json_object_size(c->lists) > 0;
    if (!is_from_icloud) {
        item->list = NULL; /* a file like any other */
    } else if (list->flaw) {
        item_leave_out(c->inventory, item, FATE_FAULT, list->flaw);
    } else {
        item->fate = FATE_USED;
    }
}

void icloud_apply(struct inventory *inventory) {
    static void (*const steps[])(struct icloud *, struct item *) = {
        index_list, index_file, apply_details, index_name, apply_album, settle_list};
    struct icloud c = {inventory, {0}, json_object(), json_object(), json_object()};
    for (size_t i = 0; i < COUNT(steps); i++) {
        for (struct item *item = inventory->first; item; item = item->next) {
            if (item->fate == FATE_OPEN) steps[i](&c, item);
            arena_release(&c.scratch);
        }
    }
    json_decref(c.lists);
    json_decref(c.files);
    json_decref(c.names);
}
