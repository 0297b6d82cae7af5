/* Every word must be accounted for, and any of its readings will do: "may" can be a month, a
 * person, a word of a caption or the start of a town's name. Some readings take several words, as
 * "5 may" and "new york" do, and then account for each of them. */
#include "store/search/word_condition.h"

#include <string.h>

#include "model/search/typed_words.h"
#include "store/db/query.h"
#include "store/search/terms.h"
#include "store/search/texts.h"
#include "store/sharing/grants.h"

#define ALBUMS_PER_WORD_MAX 100
#define PLACE_WORDS_MAX 5
#define PLACE_PREFIX_MIN_BYTES 3

struct reader {
    struct db *db;
    struct arena *arena;
    int64_t viewer_key;
    int64_t album_key; /* of the list, or 0 */
    struct typed_words words;
    struct condition *readings[SEARCH_WORDS_MAX]; /* what each word asks of a photo */
};

static void add_reading(struct reader *r, size_t first, size_t count, struct condition *reading) {
    for (size_t i = first; i < first + count; i++) condition_add(r->arena, r->readings[i], reading);
}

struct condition *is_on_date(struct arena *a, const struct date_pattern *date) {
    struct condition *all = condition_new(a, CONDITION_ALL);
    if (date->year) {
        struct condition *years = condition_new(a, CONDITION_ANY);
        for (int i = 0; i < (date->is_decade ? 10 : 1); i++)
            condition_add(a, years, has_mark(a, "_year", date->year + i));
        condition_add(a, all, years);
    }
    if (date->month) condition_add(a, all, has_mark(a, "_month", date->month));
    if (date->day) condition_add(a, all, has_mark(a, "_day", date->day));
    return all;
}

struct condition *is_favourite_of(struct arena *a, int64_t viewer_key) {
    struct condition *own = grant_condition(a, GRANT_OWNER, viewer_key);
    return ANY_OF(a, ALL_OF(a, has_term(a, "_f"), own),
                  ALL_OF(a, has_mark(a, "_v", viewer_key), NONE_OF(a, own)));
}

/* A word's last token may go on, unless it is a single Latin letter or digit. */
static bool is_prefix(const char *word) {
    return strlen(strrchr(word, ' ') + 1) > 1;
}

/* A word of several tokens needs each pair of them that follow one another. */
static struct condition *has_word(struct arena *a, const char *mark, const char *word) {
    struct condition *all = condition_new(a, CONDITION_ALL);
    char *rest = arena_text(a, word + 1);
    const char *token = strsep(&rest, " ");
    if (!rest) condition_add(a, all, has_term(a, arena_printf(a, "%s%s", mark, token)));
    for (const char *next; (next = strsep(&rest, " ")); token = next)
        condition_add(a, all,
                      has_term(a, arena_printf(a, "%s" PAIR_MARK "%s %s", mark, token, next)));
    all->last_part->condition->is_prefix = is_prefix(word);
    return all;
}

static bool read_as_text(struct reader *r, size_t at, struct err *e) {
    const char *word = r->words.items[at];
    struct condition *in_text = condition_new(r->arena, CONDITION_PHOTOS);
    add_reading(r, at, 1, has_word(r->arena, "", word));
    add_reading(r, at, 1, in_text);
    return texts_match(r->db, word, is_prefix(word), &in_text->photos, e);
}

/* The name of a guest who sent a copy of the photo counts only where that name is shown. */
static void read_as_sender(struct reader *r, size_t at) {
    struct arena *a = r->arena;
    const char *word = r->words.items[at];
    add_reading(r, at, 1, has_word(a, arena_printf(a, "~m%lld ", (long long)r->viewer_key), word));
    if (r->album_key)
        add_reading(r, at, 1,
                    has_word(a, arena_printf(a, "~a%lld ", (long long)r->album_key), word));
}

static bool read_as_album(struct reader *r, size_t at, struct err *e) {
    struct query q = QUERY(r->db,
                           "SELECT key FROM album_members CROSS JOIN albums ON key = album_key"
                           " WHERE user_key = ? AND instr(title_words, ?) LIMIT ?",
                           INT(r->viewer_key), TEXT(r->words.items[at]), INT(ALBUMS_PER_WORD_MAX));
    struct condition *own = grant_condition(r->arena, GRANT_OWNER, r->viewer_key);
    while (query_next(&q)) {
        int64_t key = col_int(&q);
        add_reading(r, at, 1, has_mark(r->arena, "_a", key));
        add_reading(r, at, 1, ALL_OF(r->arena, has_mark(r->arena, "_b", key), own));
    }
    return query_close(&q, e);
}

static struct condition *is_of_kind(const struct reader *r, const struct named_filter *named) {
    struct arena *a = r->arena;
    if (text_equal(named->name, "favourite")) return is_favourite_of(a, r->viewer_key);
    if (text_equal(named->name, "screenshot")) return has_term(a, "_screenshot");
    return has_term(a, arena_printf(a, "_k%s", named->value));
}

static void read_as_kind(struct reader *r, size_t at) {
    const struct named_filter *named = named_filter_of_word(r->words.items[at]);
    if (named) add_reading(r, at, 1, is_of_kind(r, named));
}

/* "No screenshots" has only this reading, or it would find the screenshots that say "no". */
static bool read_as_exclusion(struct reader *r, size_t at) {
    const struct named_filter *named = named_filter_excluded_at(&r->words, at);
    if (named) add_reading(r, at, EXCLUSION_WORDS, NONE_OF(r->arena, is_of_kind(r, named)));
    return named != NULL;
}

/* Words that name a day are read either as that day or as no date at all. Otherwise "20 may" would
 * find all of May from a phone whose file names start with the year. */
static void read_as_day(struct reader *r, size_t at, size_t count, struct condition *days) {
    struct condition *as_words = condition_new(r->arena, CONDITION_ALL);
    for (size_t i = at; i < at + count; i++) {
        condition_add(r->arena, as_words, r->readings[i]);
        r->readings[i] = i == at ? days : condition_new(r->arena, CONDITION_ALL);
    }
    condition_add(r->arena, days, as_words);
}

/* Returns how many words it has dealt with. */
static size_t read_as_date(struct reader *r, size_t at) {
    for (size_t count = SMALLER(DATE_WORDS_MAX, r->words.count - at); count > 0; count--) {
        struct date_pattern dates[DATE_READINGS_MAX];
        size_t found = date_words_read(&r->words.items[at], count, dates);
        if (found == 0) continue;
        struct condition *any = condition_new(r->arena, CONDITION_ANY);
        for (size_t i = 0; i < found; i++)
            condition_add(r->arena, any, is_on_date(r->arena, &dates[i]));
        if (dates[0].day) {
            read_as_day(r, at, count, any);
            return count;
        }
        add_reading(r, at, count, any);
    }
    return 1;
}

static void add_towns(struct reader *r, size_t first, size_t count, struct town_ids towns) {
    if (towns.count == 0) return;
    struct condition *in_towns = condition_new(r->arena, CONDITION_TOWNS);
    in_towns->towns = towns;
    add_reading(r, first, count, in_towns);
}

static bool read_as_place(struct reader *r, size_t at, struct err *e) {
    const char *word = r->words.items[at];
    struct town_ids towns;
    if (!towns_find_word(r->db, word, strlen(word + 1) >= PLACE_PREFIX_MIN_BYTES, &towns, e))
        return false;
    add_towns(r, at, 1, towns);

    const char *name = "";
    for (size_t count = 1; count <= PLACE_WORDS_MAX && at + count <= r->words.count; count++) {
        name = arena_printf(r->arena, "%s%s", name, r->words.items[at + count - 1]);
        if (!towns_find_name(r->db, name, false, &towns, e)) return false;
        add_towns(r, at, count, towns);
    }
    return true;
}

bool words_add_condition(struct db *db, struct condition *all, const struct photo_filter *filter,
                         struct err *e) {
    struct reader r = {.db = db,
                       .arena = db_arena(db),
                       .viewer_key = filter->viewer_key,
                       .album_key = filter->album_key};
    if (!typed_words_split(r.arena, filter->search, &r.words, e)) return false;

    /* A search of punctuation alone gets one word without a reading, and so finds nothing. */
    size_t count = LARGER(r.words.count, 1);
    for (size_t i = 0; i < count; i++) r.readings[i] = condition_new(r.arena, CONDITION_ANY);
    for (size_t i = 0; i < r.words.count; i++) {
        if (read_as_exclusion(&r, i)) {
            i += EXCLUSION_WORDS - 1;
            continue;
        }
        if (!read_as_text(&r, i, e) || !read_as_album(&r, i, e) || !read_as_place(&r, i, e))
            return false;
        read_as_sender(&r, i);
        read_as_kind(&r, i);
    }
    for (size_t i = 0; i < r.words.count;) i += read_as_date(&r, i);
    for (size_t i = 0; i < count; i++) condition_add(r.arena, all, r.readings[i]);
    return true;
}
