#include "cmd/export/tree.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "cmd/cli/file_utils.h"
#include "model/file_names.h"
#include "model/names/junk.h"
#include "model/names/stems.h"

/* With a counter and ".json", and two endings for a companion, a name stays within 255 bytes. */
#define STEM_MAX_BYTES 200

static const char *text_in(json_t *object, const char *name) {
    const char *text = field_text(object, name);
    return text ? text : "";
}

static const char *identity_of(struct arena *a, json_t *photo) {
    return arena_printf(a, "%s %s", text_in(photo, "id"), text_in(photo, "sha256"));
}

/* Returns the folder and the name's stem, with its case folded, since the disk may not tell cases
 * apart. */
static const char *stem_group_of(struct arena *a, const char *folder, const char *name) {
    return arena_printf(a, "%s/%s", folder, name_base(a, name));
}

static void note_file(struct export_tree *tree, const char *folder, const char *name) {
    struct arena a = {0};
    if (text_ends_with(name, ".json") && strlen(name) > strlen(".json")) {
        json_t *sidecar =
            json_load_file(arena_printf(&a, "%s/%s/%s", tree->root, folder, name), 0, NULL);
        name = arena_copy(&a, name, strlen(name) - strlen(".json"));
        if (json_object_get(sidecar, "sleetgarden")) {
            json_object_set_new(tree->places, identity_of(&a, sidecar),
                                json_string_nocheck(arena_printf(&a, "%s/%s", folder, name)));
        }
        json_decref(sidecar);
    }
    json_object_set_new_nocheck(tree->stems, stem_group_of(&a, folder, name), json_true());
    arena_release(&a);
}

static bool read_month(struct export_tree *tree, const char *folder, struct err *e) {
    struct arena a = {0};
    const char **names = NULL;
    bool ok = folder_list(arena_printf(&a, "%s/%s", tree->root, folder), &a, &names, e);
    for (; ok && *names; names++) note_file(tree, folder, *names);
    arena_release(&a);
    return ok;
}

bool export_tree_open(struct export_tree *tree, const char *root, struct err *e) {
    *tree = (struct export_tree){root, json_object(), json_object()};
    struct arena a = {0};
    const char **years = NULL;
    bool ok = folder_list(root, &a, &years, e);
    for (; ok && *years; years++) {
        const char **months = NULL;
        if (fnmatch("[0-9][0-9][0-9][0-9]", *years, 0) != 0) continue;
        ok = folder_list(arena_printf(&a, "%s/%s", root, *years), &a, &months, e);
        for (; ok && *months; months++) {
            if (fnmatch("[01][0-9]", *months, 0) != 0) continue;
            ok = read_month(tree, arena_printf(&a, "%s/%s", *years, *months), e);
        }
    }
    arena_release(&a);
    return ok;
}

void export_tree_close(struct export_tree *tree) {
    json_decref(tree->places);
    json_decref(tree->stems);
}

/* Returns a name that any file system accepts, and that `import` does not take for junk or for a
 * sidecar. */
static char *safe_export_name(struct arena *a, const char *filename) {
    const char *name = file_name_safe(a, filename);
    return arena_printf(a, "%s%s%s", path_is_junk(name) ? "_" : "", name,
                        fnmatch("*.json", name, FNM_CASEFOLD) == 0 ? "_" : "");
}

const char *export_tree_place(struct export_tree *tree, struct arena *a, json_t *photo) {
    const char *known = field_text(tree->places, identity_of(a, photo));
    if (known) return arena_printf(a, "%s/%s", tree->root, known);

    const char *date = text_in(photo, "sortAt");
    bool is_dated = fnmatch("[0-9][0-9][0-9][0-9]-[01][0-9]*", date, 0) == 0;
    const char *folder = is_dated ? arena_printf(a, "%.4s/%.2s", date, date + 5) : "0000/00";
    const char *whole = safe_export_name(a, text_in(photo, "filename"));
    const char *ending = file_name_extension(whole);
    const char *stem =
        text_repair(a, arena_copy(a, whole, (size_t)(ending - whole)), STEM_MAX_BYTES);
    const char *name = arena_printf(a, "%s%s", stem, ending);

    /* A stem that is taken maps to the last counter tried for it, so that the search does not start
     * from 2 each time. */
    const char *first = stem_group_of(a, folder, name);
    json_int_t counter = LARGER(field_number(tree->stems, first), 1);
    while (json_object_get(tree->stems, stem_group_of(a, folder, name))) {
        name = arena_printf(a, "%s (%lld)%s", stem, ++counter, ending);
    }
    json_object_set_new_nocheck(tree->stems, stem_group_of(a, folder, name), json_true());
    json_object_set_new_nocheck(tree->stems, first, json_integer(counter));
    return arena_printf(a, "%s/%s/%s", tree->root, folder, name);
}

/* A name such as IMG_O1.AAE says what the file is, so it is kept where it still fits the picture's,
 * and is free. */
static const char *place_by_scheme(struct export_tree *tree, struct arena *a, const char *picture,
                                   json_t *companion, json_t *listed) {
    const char *picture_name = strrchr(picture, '/') + 1;
    const char *name = safe_export_name(a, text_in(companion, "filename"));
    const char *ending = file_name_extension(name);
    const char *counter = strrchr(picture_name, '(');
    if (counter && counter > picture_name && name_match(a, picture_name, name) != MATCH_PAIR_ONLY) {
        name = arena_printf(a, "%.*s %.*s%s", (int)(ending - name), name,
                            (int)strcspn(counter, "."), counter, ending);
    }
    if (strlen(name) > STEM_MAX_BYTES || name_match(a, picture_name, name) != MATCH_PAIR_ONLY)
        return NULL;

    struct err e;
    const char *folder = arena_copy(a, picture, (size_t)(picture_name - picture) - 1);
    const char *path = arena_printf(a, "%s/%s", folder, name);
    bool is_free = json_object_get(listed, name) || file_size(path) < 0 ||
                   file_check(path, text_in(companion, "sha256"), &e);
    if (!is_free) return NULL;
    const char *group = stem_group_of(a, folder + strlen(tree->root) + 1, name);
    if (!json_object_get(tree->stems, group))
        json_object_set_new_nocheck(tree->stems, group, json_true());
    return path;
}

static const char *place_by_stem(struct arena *a, const char *picture, json_t *companion,
                                 int number) {
    const char *picture_name = strrchr(picture, '/') + 1;
    const char *name = safe_export_name(a, text_in(companion, "filename"));
    const char *ending = file_name_extension(name);
    const char *inner = arena_copy(a, name, (size_t)(ending - name));
    bool has_two = name_file_class(a, name) == FILE_SIDECAR &&
                   name_file_class(a, inner) != FILE_OTHER &&
                   !text_equal(name_fold(a, inner), name_base(a, picture_name));
    return arena_printf(a, "%.*s%s%s%s", (int)(file_name_extension(picture_name) - picture),
                        picture, number > 1 ? arena_printf(a, ".%d", number) : "",
                        has_two ? file_name_extension(inner) : "", ending);
}

bool export_path_is_among(const char *path, const char *const *paths) {
    while (*paths && !text_equal_any_case(*paths, path)) paths++;
    return *paths != NULL;
}

const char **export_tree_place_companions(struct export_tree *tree, struct arena *a,
                                          const char *picture, json_t *companions, json_t *listed) {
    const char **paths = ARENA_ARRAY(a, const char *, json_array_size(companions) + 1);
    for (size_t i = 0; i < json_array_size(companions); i++) {
        json_t *companion = json_array_get(companions, i);
        const char *path = place_by_scheme(tree, a, picture, companion, listed);
        for (int number = 1;
             !path || export_path_is_among(path, paths) || text_equal_any_case(path, picture);
             number++) {
            path = place_by_stem(a, picture, companion, number);
        }
        paths[i] = path;
    }
    return paths;
}
