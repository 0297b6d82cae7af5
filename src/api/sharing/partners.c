/* The routes under /account/partners. */
#include "app/sharing/partners.h"

#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/sharing/partners.h"

bool handle_partner_list(struct request *r, struct err *e) {
    json_t *list = NULL;
    return partners_to_json(r->db, r->caller.user.key, &list, e) && reply_list(r, list, NULL);
}

bool handle_partner_add(struct request *r, struct err *e) {
    return partner_add(r->db, &r->caller.user, r->params[0], e) && reply_empty(r, 204);
}

bool handle_partner_update(struct request *r, struct err *e) {
    const json_t *choice = json_object_get(r->body, "inTimeline");
    if (!json_is_boolean(choice))
        return fail(e, ERR_INVALID, "\"inTimeline\" must be true or false.");
    return partner_set_in_timeline(r->db, &r->caller.user, r->params[0], json_is_true(choice), e) &&
           reply_empty(r, 204);
}

bool handle_partner_remove(struct request *r, struct err *e) {
    return partner_remove(r->db, &r->caller.user, r->params[0], e) && reply_empty(r, 204);
}
