#include "store/db/query.h"

#include <string.h>

#include "base/text.h"
#include "store/db/connection.h"

#define PAGE_MAX_BYTES (2 * MIB) /* a page of long texts ends early */

static int prepare(struct db *db, const char *sql, sqlite3_stmt **statement) {
    size_t slot = (uintptr_t)sql / 8 % STATEMENT_SLOTS;
    for (size_t tried = 0; db->cache[slot].sql && db->cache[slot].sql != sql; tried++) {
        if (tried == STATEMENT_SLOTS) die("the statement cache is full");
        slot = (slot + 1) % STATEMENT_SLOTS;
    }

    int result = SQLITE_OK;
    if (!db->cache[slot].statement) {
        db->cache[slot].sql = sql;
        result = sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                    &db->cache[slot].statement, NULL);
    }
    *statement = db->cache[slot].statement;
    return result;
}

static int bind_arg(sqlite3_stmt *statement, int slot, const struct arg *arg) {
    if (arg->type == ARG_INT) return sqlite3_bind_int64(statement, slot, arg->number);
    if (arg->type == ARG_REAL) return sqlite3_bind_double(statement, slot, arg->real);
    if (arg->type == ARG_TEXT)
        return sqlite3_bind_text(statement, slot, arg->bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob(statement, slot, arg->bytes, (int)arg->number, SQLITE_STATIC);
}

struct query query_open(struct db *db, const char *sql, const struct arg *args, size_t slots) {
    struct query q = {.db = db};
    q.result = prepare(db, sql, &q.statement);
    if (q.result != SQLITE_OK) return q;
    if (sqlite3_stmt_busy(q.statement)) die("a query runs inside itself: %s", sql);
    if (sqlite3_bind_parameter_count(q.statement) != (int)slots - 1) die("bad arguments: %s", sql);

    for (int i = 1; q.result == SQLITE_OK && i < (int)slots; i++) {
        q.result = bind_arg(q.statement, i, &args[i]);
    }
    return q;
}

bool query_next(struct query *q) {
    if (q->result != SQLITE_OK && q->result != SQLITE_ROW) return false;
    q->result = sqlite3_step(q->statement);
    q->column = 0;
    q->rows += q->result == SQLITE_ROW;
    return q->result == SQLITE_ROW;
}

bool query_close(struct query *q, struct err *e) {
    bool ok = q->result == SQLITE_OK || q->result == SQLITE_ROW || q->result == SQLITE_DONE ||
              db_fail(q->db, e);
    if (sqlite3_reset(q->statement) != SQLITE_OK && ok) return db_fail(q->db, e);
    return ok;
}

bool query_close_one(struct query *q, const char *if_missing, struct err *e) {
    return query_close(q, e) && (q->rows > 0 || fail(e, ERR_NOT_FOUND, "%s", if_missing));
}

bool col_is_null(struct query *q) {
    return sqlite3_column_type(q->statement, q->column) == SQLITE_NULL;
}

int64_t col_int(struct query *q) {
    return sqlite3_column_int64(q->statement, q->column++);
}

int64_t col_int_or(struct query *q, int64_t if_null) {
    bool is_null = col_is_null(q);
    int64_t value = col_int(q);
    return is_null ? if_null : value;
}

double col_real(struct query *q) {
    return sqlite3_column_double(q->statement, q->column++);
}

size_t col_blob(struct query *q, void *to, size_t capacity) {
    const void *bytes = sqlite3_column_blob(q->statement, q->column);
    size_t size = (size_t)sqlite3_column_bytes(q->statement, q->column++);
    size = bytes ? SMALLER(size, capacity) : 0;
    if (size > 0) memcpy(to, bytes, size);
    return size;
}

static const char *col_borrowed_text(struct query *q) {
    return (const char *)sqlite3_column_text(q->statement, q->column++);
}

char *col_text(struct query *q) {
    return arena_text(q->db->arena, col_borrowed_text(q));
}

int col_name(struct query *q, const char *const *names, size_t count) {
    int position = text_index(col_borrowed_text(q), names, count);
    return LARGER(position, 0);
}

static json_t *col_json(struct query *q) {
    const char *text = col_borrowed_text(q);
    json_t *value = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return value ? value : json_null();
}

bool query_run(struct query q, struct err *e) {
    while (query_next(&q)) continue;
    return query_close(&q, e);
}

bool query_int(struct query q, int64_t *value, struct err *e) {
    *value = query_next(&q) ? col_int(&q) : 0;
    return query_close(&q, e);
}

bool query_key(struct query q, const char *if_missing, int64_t *key, struct err *e) {
    *key = query_next(&q) ? col_int(&q) : 0;
    return query_close(&q, e) && (*key || fail(e, ERR_NOT_FOUND, "%s", if_missing));
}

bool query_exists(struct query q, bool *exists, struct err *e) {
    *exists = query_next(&q);
    return query_close(&q, e);
}

static bool keep_json_if(bool ok, json_t **value) {
    if (ok) return true;
    json_decref(*value);
    *value = NULL;
    return false;
}

bool query_json(struct query q, const char *if_missing, json_t **value, struct err *e) {
    *value = query_next(&q) ? col_json(&q) : NULL;
    return keep_json_if(query_close_one(&q, if_missing, e), value);
}

bool query_page(struct query q, struct page *page, struct err *e) {
    page->items = json_array();
    page->next = 0;
    int64_t last_key = 0;
    for (int64_t bytes = 0; query_next(&q);) {
        if (q.rows > page->limit || bytes > PAGE_MAX_BYTES) {
            page->next = last_key;
            break;
        }
        last_key = col_int(&q);
        bytes += sqlite3_column_bytes(q.statement, q.column);
        json_array_append_new(page->items, col_json(&q));
    }
    return keep_json_if(query_close(&q, e), &page->items);
}
