#include "api/accounts/notifications.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "store/accounts/notifications.h"

static struct reader reader_of(const struct request *r) {
    return (struct reader){r->caller.user.id, r->caller.permissions & MAY_ADMINISTER};
}

bool count_unread(struct request *r, int64_t *unread, struct err *e) {
    return notifications_count_unread(r->db, reader_of(r), unread, e);
}

bool handle_notification_list(struct request *r, struct err *e) {
    struct page page;
    int64_t unread = 0;
    if (!query_paging(r, &page, e) || !count_unread(r, &unread, e) ||
        !notifications_list(r->db, reader_of(r), &page, e)) {
        return false;
    }
    reply_page(r, &page);
    json_object_set_new(r->reply.json, "unread", json_integer(unread));
    return true;
}

bool handle_notification_mark_read(struct request *r, struct err *e) {
    const char *up_to = NULL;
    return body_text(r, "upTo", &up_to, e) &&
           notifications_mark_read(r->db, reader_of(r), up_to, e) && reply_empty(r, 204);
}
