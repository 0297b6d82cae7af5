/* Finds an import's items by a text, such as a name in a folder. A map is a JSON object that holds
 * the items' addresses as integers. */
#pragma once

#include <jansson.h>

#include "cmd/import/item.h"

struct item *item_map_get(json_t *map, const char *key); /* NULL if it is not there. */
void item_map_set(json_t *map, const char *key, struct item *item);

/* The key of these two is the item's folder followed by `name`. With "" it stands for the folder.
 */
struct item *item_map_find_beside(json_t *map, const struct item *neighbour, const char *name);
void item_map_keep_first(json_t *map, struct item *item, const char *name);
