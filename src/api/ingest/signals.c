/* An outside agent's word that a file has appeared in quarantine; for admins. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/ingest/uploads.h"

#define SIGNAL_TEXT_MAX_BYTES 200

/* A key that is far too long is as misshapen as any other, and is audited in part. */
bool handle_signal_receive(struct request *r, struct err *e) {
    const char *id = NULL;
    const char *type = NULL;
    const char *key = NULL;
    return body_needs_text(r, "eventId", &id, e) &&
           clean_line(r, "eventId", SIGNAL_TEXT_MAX_BYTES, &id, e) &&
           body_needs_text(r, "eventType", &type, e) &&
           (text_equal(type, event_type_names[EVENT_OBJECT_CREATED]) ||
            fail(e, ERR_INVALID, "The only \"eventType\" is ObjectCreated.")) &&
           body_needs_text(r, "key", &key, e) &&
           upload_signal(r->db, id, text_repair(r->arena, key, SIGNAL_TEXT_MAX_BYTES), e) &&
           reply_data(r, 202, json_pack("{ss}", "eventId", id));
}
