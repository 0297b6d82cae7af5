/* The routes under /similar: the groups of look-alikes, and what their owner decides about them. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/edits.h"
#include "api/photos/views.h"
#include "app/look_alikes/groups.h"
#include "app/look_alikes/merge.h"

static bool add_member(struct request *r, const struct listed_look_alike *member, json_t *group,
                       struct err *e) {
    const struct photo *photo = &member->view.current.photo;
    bool applies[CAUTION_COUNT];
    if (!cautions_find(r->db, &member->view.current, applies, e)) return false;
    json_t *cautions = json_array();
    for (enum caution caution = 0; caution < CAUTION_COUNT; caution++) {
        if (applies[caution]) json_array_append_new(cautions, json_string(caution_names[caution]));
    }
    json_object_set_new(json_object_get(group, "cautions"), photo->id, cautions);

    json_t *id = json_string(photo->id);
    if (member->is_kept) json_array_append(json_object_get(group, "keptIds"), id);
    json_array_append_new(json_object_get(group, "photoIds"), id);
    json_array_append_new(json_object_get(group, "photos"), photo_json(r, &member->view));
    return true;
}

static bool add_group(struct request *r, int64_t group_key, json_t *groups, size_t *photo_count,
                      struct err *e) {
    struct listed_look_alike *members = NULL;
    size_t count = 0;
    json_t *group = json_pack("{s[] s[] s{} s[]}", "photoIds", "keptIds", "cautions", "photos");
    json_array_append_new(groups, group);
    bool ok = look_alikes_list(r->db, group_key, &members, &count, e);
    for (size_t i = 0; ok && i < count; i++) ok = add_member(r, &members[i], group, e);
    *photo_count += count;
    return ok;
}

/* A page also ends once it holds as many photos as the longest list of photos does. */
static bool fill_page(struct request *r, struct page *page, struct err *e) {
    size_t photo_count = 0;
    for (int64_t last_key = page->cursor, key = 0;; last_key = key) {
        if (!likenesses_next_open_group(r->db, r->caller.user.key, last_key, &key, e)) return false;
        if (!key) return true;
        if ((int64_t)json_array_size(page->items) == page->limit || photo_count >= PAGE_MAX) {
            page->next = last_key;
            return true;
        }
        if (!add_group(r, key, page->items, &photo_count, e)) return false;
    }
}

bool handle_look_alike_list(struct request *r, struct err *e) {
    struct page page = {0};
    if (!query_paging(r, &page, e)) return false;
    page.items = json_array();
    if (fill_page(r, &page, e)) return reply_page(r, &page);
    json_decref(page.items);
    return false;
}

static bool parse_despite(const json_t *despite, bool accepts[CAUTION_COUNT], struct err *e) {
    bool is_valid = !despite || json_is_array(despite);
    for (size_t i = 0; is_valid && i < json_array_size(despite); i++) {
        const char *name = json_string_value(json_array_get(despite, i));
        int caution = name ? text_index(name, caution_names, CAUTION_COUNT) : -1;
        is_valid = caution >= 0;
        if (is_valid) accepts[caution] = true;
    }
    return is_valid ||
           fail(e, ERR_INVALID,
                "\"despite\" must be an array of cautions, as GET /similar names them.");
}

static bool parse_seen(const json_t *value, const char *name, struct seen_photo *seen,
                       struct err *e) {
    const json_t *despite = json_object_get(value, "despite");
    *seen = (struct seen_photo){.id = json_string_value(json_object_get(value, "id")),
                                .number = json_integer_value(json_object_get(value, "version"))};
    if (!seen->id || seen->number <= 0 || json_object_size(value) != (despite ? 3U : 2U)) {
        return fail(e, ERR_INVALID,
                    "%s must be an object with a photo's \"id\" and \"version\", and at most "
                    "\"despite\" besides.",
                    name);
    }
    return parse_despite(despite, seen->accepts, e);
}

static bool parse_merge(struct request *r, struct merge *merge, struct err *e) {
    const json_t *trash = json_object_get(r->body, "trash");
    size_t count = json_array_size(trash);
    if (!parse_seen(json_object_get(r->body, "keep"), "\"keep\"", &merge->keeper, e)) return false;
    if (count == 0 || count >= LOOK_ALIKES_MAX) {
        return fail(e, ERR_INVALID, "\"trash\" must be an array of 1 to %d photos.",
                    LOOK_ALIKES_MAX - 1);
    }
    struct seen_photo *copies = ARENA_ARRAY(r->arena, struct seen_photo, count);
    merge->copies = copies;
    merge->copy_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!parse_seen(json_array_get(trash, i), "Each item of \"trash\"", &copies[i], e))
            return false;
    }
    return true;
}

static json_t *undo_json(const struct merge *merge) {
    json_t *albums = json_array();
    for (const struct album_change *change = merge->albums; change; change = change->next) {
        json_array_append_new(albums, json_pack("{ss sb ss?}", "albumId", change->album_id, "added",
                                                change->was_added, "coverPhotoId",
                                                change->former_cover_id));
    }
    struct photo_edit of_every_field = {0};
    for (size_t i = 0; i < EDIT_FIELD_COUNT; i++) of_every_field.replaces[i] = true;
    return json_pack("{so so}", "edits",
                     edits_undo_json(&of_every_field, &merge->before, &merge->after), "albums",
                     albums);
}

bool handle_look_alike_merge(struct request *r, struct err *e) {
    struct merge merge = {.owner_key = r->caller.user.key};
    return parse_merge(r, &merge, e) && look_alikes_merge(r->db, &merge, e) &&
           reply_data(r, 200,
                      json_pack("{sI so}", "count", (json_int_t)merge.copy_count, "undo",
                                undo_json(&merge)));
}

bool handle_look_alike_keep(struct request *r, struct err *e) {
    json_t *ids = NULL;
    bool is_kept = true;
    json_int_t count = 0;
    if (!body_needs_ids(r, "photoIds", &ids, e) || !body_switch(r, "kept", &is_kept, e))
        return false;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        bool is_found = look_alikes_keep(r->db, r->caller.user.key, id, is_kept, e);
        if (!allow_missing(is_found, e)) return false;
        count += is_found;
    }
    return reply_data(r, 200, json_pack("{sI}", "count", count));
}
