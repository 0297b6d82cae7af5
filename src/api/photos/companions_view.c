#include "api/photos/companions_view.h"

#include "store/photos/companions.h"

json_t *companions_json(struct request *r, const struct photo *photo) {
    struct version_list list;
    struct err e;
    if (!companions_list(r->db, photo->key, &list, &e)) return json_null();

    json_t *items = json_array();
    for (size_t i = list.count; i-- > 0;) {
        const struct version *v = &list.items[i];
        /* clang-format off */
        json_array_append_new(items, json_pack("{ss ss sI ss so}",
            "id", v->photo.id,
            "filename", v->filename,
            "size", (json_int_t)v->size_bytes,
            "status", status_names[v->status],
            "originalUrl", json_sprintf("/photos/%s/original", v->photo.id)));
        /* clang-format on */
    }
    return items;
}
