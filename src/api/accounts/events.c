/* The routes for the caller's notifications and events. Events come as a list, or as a stream of
 * server-sent events that also reports the number of unread notifications. The visitors of a link
 * get a stream that only says that something has changed. */
#include "store/queue/events.h"

#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "base/id.h"
#include "store/accounts/notifications.h"

#define STREAM_BATCH 100
#define HEARTBEAT_MS (15 * SECOND_MS) /* proxies close a connection that stays silent */

struct subscriber {
    int64_t after; /* the sequence number of the last event that was sent */
    bool wants_notifications;
    int64_t unread; /* the number that was last sent, or -1 */
};

static struct reader reader_of(const struct request *r) {
    return (struct reader){r->caller.user.id, r->caller.permissions & MAY_ADMINISTER};
}

static struct listener listener_of(const struct request *r) {
    unsigned held = r->caller.permissions;
    return (struct listener){r->caller.user.key, .is_browser = held & MAY_MANAGE_OWN_TOKENS,
                             .is_admin = held & MAY_ADMINISTER};
}

bool handle_notification_list(struct request *r, struct err *e) {
    struct page page;
    int64_t unread = 0;
    if (!query_paging(r, &page, e) ||
        !notifications_count_unread(r->db, reader_of(r), &unread, e) ||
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

static const char *requested_start(struct request *r) {
    const char *start = http_header(r->http, "Last-Event-ID");
    if (!start || !*start) start = query_text(r, "cursor");
    return start ? start : query_text(r, "after");
}

static bool find_start(struct request *r, int64_t *after, struct err *e) {
    const char *start = requested_start(r);
    struct listener listener = listener_of(r);
    if (text_equal(start, "latest")) return events_last_sequence(r->db, listener, after, e);
    if (id_is_valid(start)) return events_find_sequence(r->db, listener, start, after, e);
    return !start || text_to_count(start, after) ||
           fail(e, ERR_INVALID,
                "?after= must be an eventId, a cursor from an earlier answer, or latest.");
}

static bool list_events(struct request *r, struct err *e) {
    int64_t after = 0;
    int64_t limit = 0;
    if (!find_start(r, &after, e) || !query_limit(r, &limit, e) || !query_wait(r, e)) return false;
    struct listed_event *events = ARENA_ARRAY(r->arena, struct listed_event, limit + 1);
    size_t count = 0;
    if (!events_list(r->db, listener_of(r), after, events, (size_t)limit + 1, &count, e))
        return false;

    /* ?after=latest never waits: "latest" is looked up again on each run of this step, so no event
     * would ever come after it. */
    r->is_waiting = count == 0 && request_may_wait(r) && !text_equal(requested_start(r), "latest");
    if (r->is_waiting) return true;

    json_t *items = json_array();
    for (size_t i = 0; i < SMALLER(count, (size_t)limit); i++) {
        json_array_append_new(items, json_loads(events[i].envelope, 0, NULL));
        after = events[i].sequence;
    }
    const char *cursor = arena_printf(r->arena, "%lld", (long long)after);
    reply_list(r, items, count > (size_t)limit ? cursor : NULL);
    json_object_set_new(r->reply.json, "last", json_string(cursor));
    return true;
}

static bool wants_stream(struct request *r) {
    const char *accept = http_header(r->http, "Accept");
    return accept && strstr(accept, "text/event-stream");
}

static bool begin_stream(struct request *r) {
    r->wait_ms = HEARTBEAT_MS;
    reply_header(r, "X-Accel-Buffering", "no");
    return reply_stream(r, "text/event-stream");
}

static bool wait_if_silent(struct request *r) {
    if (r->stream.size == 0 && !request_may_wait(r)) buffer_add_text(&r->stream, ":\n\n");
    r->is_waiting = r->stream.size == 0;
    return true;
}

/* The stream opens with an id, so that a client that reconnects before its first event misses
 * nothing. */
static bool open_stream(struct request *r, struct err *e) {
    struct subscriber *s = REQUEST_STATE(r, struct subscriber);
    s->unread = -1;
    if (!find_start(r, &s->after, e) ||
        !query_switch(r, "notifications", &s->wants_notifications, e))
        return false;
    buffer_printf(&r->stream, "retry: 2000\nid: %lld\n\n", (long long)s->after);
    return begin_stream(r);
}

static bool send_notifications(struct request *r, struct subscriber *s, struct err *e) {
    int64_t unread = 0;
    if (!notifications_count_unread(r->db, reader_of(r), &unread, e)) return false;
    if (unread != s->unread) {
        buffer_printf(&r->stream, "event: notifications\ndata: {\"unread\":%lld}\n\n",
                      (long long)unread);
    }
    s->unread = unread;
    return true;
}

static bool continue_stream(struct request *r, struct subscriber *s, struct err *e) {
    struct listed_event events[STREAM_BATCH];
    size_t count = 0;
    if (!events_list(r->db, listener_of(r), s->after, events, STREAM_BATCH, &count, e))
        return false;
    for (size_t i = 0; i < count; i++) {
        s->after = events[i].sequence;
        buffer_printf(&r->stream, "id: %lld\ndata: %s\n\n", (long long)s->after,
                      events[i].envelope);
    }
    if (s->wants_notifications && !send_notifications(r, s, e)) return false;
    return wait_if_silent(r);
}

bool handle_event_list(struct request *r, struct err *e) {
    if (r->reply.is_stream) return continue_stream(r, r->state, e);
    return wants_stream(r) ? open_stream(r, e) : list_events(r, e);
}

/* A visitor's messages have no subject, actor or id, since even a sequence number would tell how
 * busy the rest of the server is. So there is no resuming: a client that reconnects fetches what it
 * shows again. */
bool handle_link_events(struct request *r, struct err *e) {
    if (!wants_stream(r)) return fail(e, ERR_INVALID, "Send \"Accept: text/event-stream\".");
    struct subscriber *s = r->reply.is_stream ? r->state : REQUEST_STATE(r, struct subscriber);
    int64_t seen = s->after;
    if (!events_last_for_visitor(r->db, &r->caller.viewer, &s->after, e)) return false;
    if (!r->reply.is_stream) {
        buffer_add_text(&r->stream, "retry: 2000\n\n");
        return begin_stream(r);
    }
    if (s->after > seen) buffer_add_text(&r->stream, "data: {\"eventType\":\"LinkChanged\"}\n\n");
    return wait_if_silent(r);
}
