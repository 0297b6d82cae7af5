/* Runs SQL. Private to store/.
 *
 * The macros accept only string literals, so no text can be spliced into a query, and prepared
 * statements can be cached by the literal's address. After an error, query_next returns false and
 * query_close reports it. Read each column in a C statement of its own, because C does not define
 * the order in which initialisers or arguments are evaluated. */
#pragma once

#include <stdbool.h>

#include "store/db/db.h"

struct arg {
    enum { ARG_TEXT, ARG_INT, ARG_REAL, ARG_BLOB } type;
    int64_t number; /* or a blob's size */
    double real;
    const void *bytes; /* must live until the close; a text of NULL is SQL's NULL */
};
#define INT(value) ((struct arg){.type = ARG_INT, .number = (value)})
#define INT_IF(is_known, value) ((struct arg){(is_known) ? ARG_INT : ARG_TEXT, .number = (value)})
#define REAL(value) ((struct arg){.type = ARG_REAL, .real = (value)})
#define REAL_IF(is_known, value) ((struct arg){(is_known) ? ARG_REAL : ARG_TEXT, .real = (value)})
#define TEXT(value) ((struct arg){.bytes = (const char *){(value)}})
#define BLOB(start, size) ((struct arg){.type = ARG_BLOB, .number = (size), .bytes = (start)})
#define NOW(db) INT(db_now_ms(db))
#define STEADY(db) INT(db_steady_ms(db))

struct query {
    struct db *db;
    struct sqlite3_stmt *statement;
    int result;
    int column;
    int64_t rows;
};

/* Puts the text of a query into the linker section `queries`, after the name of the function that
 * runs it. tests/unit/store/test_plans.c walks that section to check the plan of every query. */
struct listed_query {
    const char *function;
    const char *sql;
};
#define LISTED_SQL(literal) \
    ({ \
        static const struct listed_query listed \
            __attribute__((used, section("queries"))) = {__func__, "" literal}; \
        listed.sql; \
    })

/* Slot 0 is unused, because SQLite counts parameters from 1. */
#define ARGS(...) ((const struct arg[]){{0}, __VA_ARGS__})
#define QUERY(db, sql, ...) \
    query_open(db, LISTED_SQL(sql), ARGS(__VA_ARGS__), COUNT(ARGS(__VA_ARGS__)))
struct query query_open(struct db *db, const char *sql, const struct arg *args, size_t slots);

bool query_next(struct query *q);
MUST_USE bool query_close(struct query *q, struct err *e);

/* Also fails, with ERR_NOT_FOUND and that text, if no row came back. */
MUST_USE bool query_close_one(struct query *q, const char *if_missing, struct err *e);

/* Each reads the row's next column. */
bool col_is_null(struct query *q); /* Looks without moving on. */
int64_t col_int(struct query *q);
int64_t col_int_or(struct query *q, int64_t if_null);
double col_real(struct query *q);
size_t col_blob(struct query *q, void *to, size_t capacity); /* Copies what fits; its size. */
char *col_text(struct query *q); /* In the step's arena; NULL for NULL. */
int col_name(struct query *q, const char *const *names, size_t count); /* Its position, or 0. */
#define COL_NAME(q, names) col_name(q, names, COUNT(names))

/* Each function from here on runs a whole query and closes it. */
MUST_USE bool query_run(struct query q, struct err *e);
#define RUN(db, e, ...) query_run(QUERY(db, __VA_ARGS__), e)

/* The first column of the first row; 0 if there is none. */
MUST_USE bool query_int(struct query q, int64_t *value, struct err *e);
MUST_USE bool query_exists(struct query q, bool *exists, struct err *e);

/* The key in the first row. Fails with ERR_NOT_FOUND and that text if there is none, or it is NULL.
 */
MUST_USE bool query_key(struct query q, const char *if_missing, int64_t *key, struct err *e);

/* One JSON value, which the caller owns. */
MUST_USE bool query_json(struct query q, const char *if_missing, json_t **value, struct err *e);

/* Fills a page from rows of (key, JSON value). The order must come from an index, or SQLite would
 * sort all rows for each page. */
MUST_USE bool query_page(struct query q, struct page *page, struct err *e);

#define JSON_BOOL(condition) "json(iif(" condition ", 'true', 'false'))"

/* SQLite uses the partial index outbox_by_owner only if these are spelled as they are there. */
#define EVENT_IS_PUBLIC "type != 'ObjectCreated' AND type NOT GLOB '*Requested'"
#define EVENT_IS_NO_CHANGE "type NOT GLOB '*Changed'"
