/* The folder that `export` fills: YEAR/MONTH/NAME, with NAME.json and NAME.xmp beside it. The JSON
 * files are its only record, so the folder may be moved, copied or thinned out between runs. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/err.h"

struct export_tree {
    const char *root;
    json_t *places; /* maps a photo's id and hash to its path below the root */
    json_t *stems;  /* each folder and stem that is taken */
};

/* Reads what earlier runs have left. */
MUST_USE bool export_tree_open(struct export_tree *tree, const char *root, struct err *e);
void export_tree_close(struct export_tree *tree);

/* Returns the path that an earlier run gave the photo, or a new one. No two photos in a folder get
 * the same stem, or an import would take one for the other's companion. */
const char *export_tree_place(struct export_tree *tree, struct arena *a, json_t *photo);

/* Returns a path for each companion, and then NULL. They lie beside the picture, under names by
 * which an import pairs them again. `listed` has the names that earlier runs gave its companions.
 */
const char **export_tree_place_companions(struct export_tree *tree, struct arena *a,
                                          const char *picture, json_t *companions, json_t *listed);

bool export_path_is_among(const char *path, const char *const *paths); /* In any case. */
