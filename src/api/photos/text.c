/* The route that gives the text of a picture or a document. */
#include "app/photos/text.h"

#include "api/core/reply.h"
#include "api/handlers.h"

bool handle_text_show(struct request *r, struct err *e) {
    const char *text = NULL;
    return text_find(r->db, r->settings, &r->caller.viewer, r->params[0], &text, e) &&
           reply_data(r, 200, json_pack("{ss?}", "text", text));
}
