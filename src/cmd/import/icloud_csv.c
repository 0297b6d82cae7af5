#include "cmd/import/icloud_csv.h"

#include <csv.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

#include "base/err.h"
#include "base/text.h"
#include "model/version.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NARROW_SPACE "\xe2\x80\xaf"
#define COLUMNS_MAX 64
#define HEADER_WITHIN_ROWS 20
#define HEADER_WITHIN_BYTES 4096
#define QUOTED_MAX_BYTES 60

enum column { NAME, FAVOURITE, HIDDEN, DELETED, DATE, COLUMN_COUNT };
static const char *const titles[COLUMN_COUNT] = {NULL, "favorite", "hidden", "deleted",
                                                 "originalCreationDate"};
static const char *const name_titles[] = {[ICLOUD_DETAILS] = "imgName", [ICLOUD_ALBUM] = "Images"};

struct parser {
    struct arena *arena;
    struct icloud_list *list;
    struct icloud_row **end;
    int positions[COLUMN_COUNT]; /* -1 for a column that the header lacks */
    int header_count;
    long long header_row;

    /* Of the row being read. */
    struct arena scratch;
    long long row_number;
    char *fields[COLUMNS_MAX];
    int count;
};

static void note_flaw(struct parser *p, const char *what) {
    if (p->list->flaw) return;
    p->list->flaw = arena_printf(p->arena, "row %lld: %s", p->row_number, what);
}

static void note_bad_value(struct parser *p, enum column column, const char *text,
                           const char *expected) {
    note_flaw(p, arena_printf(&p->scratch, "its %s, \"%s\", was not used; it must be %s",
                              titles[column], text_repair(&p->scratch, text, QUOTED_MAX_BYTES),
                              expected));
}

static int position_of(const struct parser *p, const char *title) {
    for (int i = 0; i < p->count; i++) {
        if (text_equal_any_case(p->fields[i], title)) return i;
    }
    return -1;
}

static void try_header(struct parser *p) {
    for (enum icloud_kind kind = ICLOUD_DETAILS; !p->list->kind && kind <= ICLOUD_ALBUM; kind++) {
        p->positions[NAME] = position_of(p, name_titles[kind]);
        if (p->positions[NAME] >= 0) p->list->kind = kind;
    }
    for (enum column column = FAVOURITE; column < COLUMN_COUNT; column++)
        p->positions[column] = position_of(p, titles[column]);
    p->header_count = p->count;
    p->header_row = p->row_number;
}

static const char *field(const struct parser *p, enum column column) {
    int position = p->positions[column];
    return position >= 0 && position < p->count ? p->fields[position] : "";
}

static bool flag_in(struct parser *p, enum column column) {
    const char *text = field(p, column);
    if (text_equal_any_case(text, "yes") || text_equal_any_case(text, "true")) return true;
    if (*text && !text_equal_any_case(text, "no") && !text_equal_any_case(text, "false"))
        note_bad_value(p, column, text, "yes or no");
    return false;
}

/* "Friday May 5,2023 10:00 AM GMT". Newer systems put a narrow space before AM. */
static bool parse_apple_date(char *text, struct taken_time *time) {
    char *narrow = strstr(text, NARROW_SPACE);
    if (narrow) memset(narrow, ' ', strlen(NARROW_SPACE));
    struct tm tm = {0};
    const char *zone = strptime(text, "%A %B %d , %Y %I:%M %p ", &tm);
    if (!text_equal_any_case(zone, "GMT") && !text_equal_any_case(zone, "UTC")) return false;

    struct taken_time day = date_of_day(tm.tm_year + 1900, tm.tm_mon + 1, tm.tm_mday);
    *time = date_of_instant(date_wall_ms(&day) + tm.tm_hour * HOUR_MS + tm.tm_min * MINUTE_MS);
    return day.known;
}

static struct taken_time date_in(struct parser *p) {
    const char *text = field(p, DATE);
    struct taken_time time;
    if (parse_apple_date(arena_text(&p->scratch, text), &time)) return time;
    if (*text) note_bad_value(p, DATE, text, "like \"Friday May 5,2023 10:00 AM GMT\"");
    return (struct taken_time){0};
}

static bool is_utf8(const char *text) {
    utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM);
    return count >= 0;
}

static void add_row(struct parser *p) {
    const char *name = field(p, NAME);
    if (!*name || text_equal_any_case(name, name_titles[p->list->kind])) return;
    if (strchr(name, '\n') || p->count <= p->positions[DATE]) {
        note_flaw(p, "it lacks some columns, or a quotation mark is not closed");
        return;
    }
    if (!is_utf8(name)) {
        note_flaw(p, "its file name is not in UTF-8");
        return;
    }
    struct icloud_row *row = *p->end = ARENA_NEW(p->arena, struct icloud_row);
    p->end = &row->next;
    row->name = arena_text(p->arena, name);
    row->is_favourite = flag_in(p, FAVOURITE);
    row->is_hidden = flag_in(p, HIDDEN);
    row->is_deleted = flag_in(p, DELETED);
    row->time = date_in(p);
}

static void on_field(void *bytes, size_t size, void *context) {
    struct parser *p = context;
    if (p->count == COLUMNS_MAX) return;
    char *text = arena_copy(&p->scratch, size ? bytes : "", SMALLER(size, FILENAME_MAX_BYTES));
    p->fields[p->count++] = text_trim(text);
}

static void on_row(UNUSED int terminator, void *context) {
    struct parser *p = context;
    p->row_number++;
    if (p->list->kind) {
        add_row(p);
    } else if (p->row_number <= HEADER_WITHIN_ROWS) {
        try_header(p);
    }
    p->count = 0;
    arena_release(&p->scratch);
}

static int is_blank(unsigned char byte) {
    return byte == ' ';
}

static void parse_with(struct parser *p, unsigned char delimiter, const char *bytes, size_t size) {
    struct csv_parser csv;
    if (csv_init(&csv, 0) != 0) die("cannot allocate a CSV parser");
    csv_set_delim(&csv, delimiter);
    csv_set_space_func(&csv, is_blank);
    csv_set_blk_size(&csv, MIB);
    if (csv_parse(&csv, bytes, size, on_field, on_row, p) != size ||
        csv_fini(&csv, on_field, on_row, p) != 0) {
        die("cannot allocate a field of a CSV file");
    }
    csv_free(&csv);
    arena_release(&p->scratch);
}

/* A spreadsheet may have saved the file with another delimiter. The right one is that which gives
 * the earliest header, and then the one with the most columns. */
static unsigned char delimiter_of(const char *bytes, size_t size) {
    unsigned char best = ',';
    int best_count = 0;
    long long best_row = HEADER_WITHIN_ROWS;
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        struct arena a = {0};
        struct icloud_list list = {0};
        struct parser p = {&a, &list, .end = &list.rows};
        parse_with(&p, (unsigned char)*delimiter, bytes, SMALLER(size, HEADER_WITHIN_BYTES));
        bool is_better =
            p.header_row < best_row || (p.header_row == best_row && p.header_count > best_count);
        if (list.kind && is_better) {
            best_row = p.header_row;
            best = (unsigned char)*delimiter;
            best_count = p.header_count;
        }
        arena_release(&a);
    }
    return best;
}

struct icloud_list *icloud_csv_parse(struct arena *a, const char *bytes, size_t size) {
    struct icloud_list *list = ARENA_NEW(a, struct icloud_list);
    struct parser p = {a, list, .end = &list->rows};
    size_t skipped = size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    if (memchr(bytes, '\0', size)) {
        list->flaw = "it is not text in UTF-8; save it as CSV in UTF-8";
        return list;
    }
    parse_with(&p, delimiter_of(bytes + skipped, size - skipped), bytes + skipped, size - skipped);
    if (!list->kind) list->flaw = "it has no column named imgName or Images";
    return list;
}
