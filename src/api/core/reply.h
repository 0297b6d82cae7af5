/* Building a request's answer. A step only notes the answer, and the dispatcher sends it once the
 * request's commit has succeeded. These functions take ownership of their JSON, and always return
 * true, so that they can end a chain of &&. */
#pragma once

#include "api/core/request.h"

bool reply_empty(struct request *r, int status);
bool reply_json(struct request *r, int status, json_t *json); /* For another protocol's shape. */
bool reply_data(struct request *r, int status, json_t *data);
bool reply_list(struct request *r, json_t *items, const char *next);
bool reply_page(struct request *r, const struct page *page);
bool reply_text(struct request *r, const char *content_type, const char *text);
bool reply_stream(struct request *r, const char *content_type);
bool reply_entity(struct request *r, const char *content_type, struct http_entity entity);

/* An answer that is made piece by piece, such as a zip. For each piece the route's read step runs,
 * and then its work step, until one of them sets is_complete. If either fails, the connection is
 * closed, so that the client can tell that the answer is incomplete. */
struct download {
    void (*release)(struct download *); /* on the loop, however the request ends */
    bool is_complete;

    /* Either step may set this, even one that fails. It then runs once on the writer, before the
     * piece is sent or the client is cut off. If it fails, that is only logged. */
    step_fn *write;
};
bool reply_download(struct request *r, const char *content_type, struct download *download);

void reply_extend(struct request *r, json_t *fields); /* Adds fields to the reply's "data". */

/* Sets a header, replacing any of the same name. The name and the value are copied. */
void reply_header(struct request *r, const char *name, const char *value);

/* For the dispatcher: sends the reply, or `problem` unless its code is ERR_NONE. */
void reply_send(struct request *r, const struct err *problem);
void reply_open_stream(struct request *r, void (*on_ready)(struct http_exchange *));
void reply_seal(struct reply *reply); /* Serialises the JSON, which saves memory. */
void reply_release(struct reply *reply);
