#include "store/search/filter_condition.h"

#include "store/db/query.h"
#include "store/search/terms.h"
#include "store/search/word_condition.h"
#include "store/sharing/grants.h"

static struct condition *is_own(struct arena *a, const struct photo_filter *f) {
    return grant_condition(a, GRANT_OWNER, f->viewer_key);
}

/* The owner of a photo sees it in an album whatever its status. Where the album shows a guest's
 * copy (_c) of their photo, they see their own photo (_b) in its place. */
static struct condition *is_in_album(struct arena *a, const struct photo_filter *f) {
    struct condition *shown = grant_condition(a, GRANT_ALBUM, f->album_key);
    if (!f->viewer_key) return shown;
    struct condition *added = ALL_OF(a, has_mark(a, "_a", f->album_key), is_own(a, f));
    return ANY_OF(a,
                  ALL_OF(a, ANY_OF(a, shown, added), NONE_OF(a, has_mark(a, "_c", f->viewer_key))),
                  ALL_OF(a, has_mark(a, "_b", f->album_key), is_own(a, f)));
}

/* The albums through which the account sees its favourites among other people's photos. */
static bool add_albums_of_favourites(struct db *db, struct condition *any,
                                     const struct photo_filter *f, struct err *e) {
    struct arena *a = db_arena(db);
    struct query q = QUERY(db,
                           "SELECT DISTINCT album_key FROM favourites f"
                           " CROSS JOIN album_photos USING (photo_key)"
                           " CROSS JOIN album_members m USING (album_key)"
                           " WHERE f.user_key = ?1 AND m.user_key = ?1",
                           INT(f->viewer_key));
    while (query_next(&q)) {
        struct condition *shown = grant_condition(a, GRANT_ALBUM, col_int(&q));
        condition_add(a, any, ALL_OF(a, shown, NONE_OF(a, is_own(a, f))));
    }
    return query_close(&q, e);
}

static bool add_libraries(struct db *db, struct condition *any, const struct photo_filter *f,
                          struct err *e) {
    struct arena *a = db_arena(db);
    if (!f->is_of_partners_only)
        condition_add(a, any, has_mark(a, f->in_trash ? "_t" : "_o", f->viewer_key));
    for (size_t i = 0; !f->in_trash && i < f->partner_count; i++)
        condition_add(a, any, grant_condition(a, GRANT_PARTNER, f->partner_keys[i]));
    bool has_albums =
        f->only_favourites && !f->is_of_partners_only && !f->is_of_own_only && !f->in_trash;
    return !has_albums || add_albums_of_favourites(db, any, f, e);
}

/* The photos that the list is drawn from, all of which the filter's grants cover. */
static bool add_scope(struct db *db, struct condition *all, const struct photo_filter *f,
                      struct err *e) {
    struct arena *a = db_arena(db);
    struct condition *scope = condition_new(a, CONDITION_ANY);
    if (f->photo_key) {
        scope = grant_condition(a, GRANT_PHOTO, f->photo_key);
    } else if (f->selection_key) {
        scope = grant_condition(a, GRANT_SELECTION, f->selection_key);
    } else if (f->guest_key) {
        scope = grant_condition(a, GRANT_SENDER, f->guest_key);
    } else if (f->album_key) {
        scope = is_in_album(a, f);
    } else if (!add_libraries(db, scope, f, e)) {
        return false;
    }
    condition_add(a, all, scope);
    return true;
}

/* The terms of the names whose bit is set in `chosen`. */
static struct condition *has_any_name(struct arena *a, const char *mark, const char *const *names,
                                      size_t count, unsigned chosen) {
    struct condition *any = condition_new(a, CONDITION_ANY);
    for (size_t i = 0; i < count; i++) {
        if (chosen >> i & 1)
            condition_add(a, any, has_term(a, arena_printf(a, "%s%s", mark, names[i])));
    }
    return any;
}

/* Nearly every photo is ready, so the other statuses need seldom be read if that one is first. */
static struct condition *has_status(struct arena *a, unsigned statuses) {
    unsigned ready = STATUS_BIT(STATUS_READY);
    return ANY_OF(a, has_any_name(a, "_s", status_names, STATUS_COUNT, statuses & ready),
                  has_any_name(a, "_s", status_names, STATUS_COUNT, statuses & ~ready));
}

static void add_choice(struct arena *a, struct condition *all, enum choice choice,
                       struct condition *condition) {
    if (choice == CHOICE_ONLY) condition_add(a, all, condition);
    if (choice == CHOICE_NONE) condition_add(a, all, NONE_OF(a, condition));
}

static void add_kinds(struct arena *a, struct condition *all, const struct photo_filter *f) {
    if (f->kinds) condition_add(a, all, has_any_name(a, "_k", kind_names, KIND_COUNT, f->kinds));
    add_choice(a, all, f->screenshots, has_term(a, "_screenshot"));
    add_choice(a, all, f->documents, has_term(a, "_kdocument"));
}

static void add_annotations(struct arena *a, struct condition *all, const struct photo_filter *f) {
    if (f->only_favourites) condition_add(a, all, is_favourite_of(a, f->viewer_key));
    if (f->tag) condition_add(a, all, has_term(a, term_of_label(a, &tag_marks, f->tag)));
    if (f->person) condition_add(a, all, has_term(a, term_of_label(a, &person_marks, f->person)));
    if (f->town_id) condition_add(a, all, has_mark(a, TOWN_MARK, f->town_id));
    if (f->least_rating.is_set) {
        struct condition *any = condition_new(a, CONDITION_ANY);
        for (int stars = f->least_rating.value; stars <= RATING_MAX; stars++)
            condition_add(a, any, has_mark(a, "_r", stars));
        condition_add(a, all, any);
    }

    /* The term names the owner, so that nobody learns what a member of an album has archived. */
    bool is_timeline = filter_is_of_libraries(f) && !filter_is_a_search(f);
    add_choice(a, all, f->archived == CHOICE_ANY && is_timeline ? CHOICE_NONE : f->archived,
               has_mark(a, "_h", f->viewer_key));
}

static void add_dates(struct arena *a, struct condition *all, const struct photo_filter *f) {
    add_choice(a, all, f->undated, has_term(a, "_undated"));
    if (f->on_this_day.month) {
        condition_add(a, all, is_on_date(a, &f->on_this_day));
        condition_add(a, all, NONE_OF(a, has_term(a, "_undated")));
    }
}

/* Only an owner is shown a photo's hash, so only the account's own photos are found by it. */
static bool add_hash(struct db *db, struct condition *all, const struct photo_filter *f,
                     struct err *e) {
    struct condition *found = condition_new(db_arena(db), CONDITION_PHOTOS);
    struct query q = QUERY(db,
                           "SELECT iif(role = 'companion', parent_key, p.key) FROM versions v"
                           " CROSS JOIN photos p ON p.key = photo_key AND number = current_number"
                           " WHERE sha256 = ? AND v.owner_key = ?",
                           TEXT(f->sha256), INT(f->viewer_key));
    while (query_next(&q)) library_set_add(db_arena(db), &found->photos, col_int(&q));
    condition_add(db_arena(db), all, found);
    return query_close(&q, e);
}

/* These come last, since each reads a column. */
static void add_ranges(struct arena *a, struct condition *all, const struct photo_filter *f) {
    int64_t last_ms = f->before_ms == INT64_MAX ? INT64_MAX : f->before_ms - 1;
    condition_add(a, all, is_in_range(a, COLUMN_TIME, f->from_ms, last_ms));
    if (f->changed_since_ms)
        condition_add(a, all, is_in_range(a, COLUMN_UPDATED, f->changed_since_ms, INT64_MAX));
    if (f->area) {
        struct condition *within = condition_new(a, CONDITION_AREA);
        within->area = f->area;
        condition_add(a, all, within);
    }
}

bool filter_to_condition(struct db *db, const struct photo_filter *filter,
                         struct condition **condition, struct err *e) {
    struct arena *a = db_arena(db);
    struct condition *all = *condition = condition_new(a, CONDITION_ALL);
    if (filter->sha256 && !add_hash(db, all, filter, e)) return false;

    /* Statuses other than `ready` are rare, so they rule out most blocks at once. */
    bool has_ready = filter->statuses & STATUS_BIT(STATUS_READY);
    if (!has_ready) condition_add(a, all, has_status(a, filter->statuses));
    if (!add_scope(db, all, filter, e)) return false;
    add_kinds(a, all, filter);
    add_annotations(a, all, filter);
    add_dates(a, all, filter);
    if (filter->search && !words_add_condition(db, all, filter, e)) return false;
    if (has_ready) condition_add(a, all, has_status(a, filter->statuses));
    add_ranges(a, all, filter);
    return true;
}
