/* Reading a request's query and JSON body. A value that is absent leaves the result as it was; one
 * of the wrong kind fails with ERR_INVALID and a text that names it. */
#pragma once

#include "api/core/request.h"

#define PAGE_MAX 1000

const char *query_text(struct request *r, const char *name); /* NULL if absent or empty. */
MUST_USE bool query_count(struct request *r, const char *name, int64_t *count, struct err *e);
MUST_USE bool query_switch(struct request *r, const char *name, bool *on, struct err *e);
MUST_USE bool query_limit(struct request *r, int64_t *limit, struct err *e); /* Always sets it. */
MUST_USE bool query_wait(struct request *r, struct err *e); /* ?wait=, into r->wait_ms. */
MUST_USE bool query_paging(struct request *r, struct page *page, struct err *e);

/* A null counts as absent. Text lives as long as the request. */
MUST_USE bool body_text(struct request *r, const char *name, const char **text, struct err *e);
MUST_USE bool body_needs_text(struct request *r, const char *name, const char **text,
                              struct err *e);
MUST_USE bool body_needs_nonblank(struct request *r, const char *name, const char **text,
                                  struct err *e);
MUST_USE bool body_count(struct request *r, const char *name, int64_t *count, struct err *e);
MUST_USE bool body_switch(struct request *r, const char *name, bool *on, struct err *e);

/* An array of up to PAGE_MAX texts. Read it with json_array_get. */
MUST_USE bool body_needs_ids(struct request *r, const char *name, json_t **ids, struct err *e);

/* Makes one line of user-written text safe to store and show, with text_repair, and checks its
 * length. *text may be NULL. */
MUST_USE bool clean_line(struct request *r, const char *name, size_t max_bytes, const char **text,
                         struct err *e);

/* The same for several lines, whose line breaks and tabs are kept. */
MUST_USE bool clean_lines(struct request *r, const char *name, size_t max_bytes, const char **text,
                          struct err *e);

/* Reads a field of the body, trims the space around it, and applies clean_line. */
MUST_USE bool body_title(struct request *r, const char *name, size_t max_bytes, const char **text,
                         struct err *e);

/* Reads "reason", which an admin gives for the audit trail, as body_title does. One of only spaces
 * is refused, even where none is needed. */
MUST_USE bool body_reason(struct request *r, const char **reason, struct err *e);
MUST_USE bool body_needs_reason(struct request *r, const char **reason, struct err *e);

/* The position of `text` among `names`, or an error that lists them. Case does not matter. */
MUST_USE bool choose(struct request *r, const char *name, const char *text,
                     const char *const *names, size_t count, int *position, struct err *e);
