#include "cmd/import/item_map.h"

#include <limits.h>
#include <stdio.h>

static const char *key_of(char key[PATH_MAX], const struct item *neighbour, const char *name) {
    snprintf(key, PATH_MAX, "%.*s%s", (int)(neighbour->name - neighbour->path), neighbour->path,
             name);
    return key;
}

struct item *item_map_get(json_t *map, const char *key) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (struct item *)(intptr_t)json_integer_value(json_object_get(map, key));
}

void item_map_set(json_t *map, const char *key, struct item *item) {
    json_object_set_new_nocheck(map, key, json_integer((intptr_t)item));
}

struct item *item_map_find_beside(json_t *map, const struct item *neighbour, const char *name) {
    char key[PATH_MAX];
    return item_map_get(map, key_of(key, neighbour, name));
}

void item_map_keep_first(json_t *map, struct item *item, const char *name) {
    char key[PATH_MAX];
    if (!item_map_find_beside(map, item, name)) item_map_set(map, key_of(key, item, name), item);
}
