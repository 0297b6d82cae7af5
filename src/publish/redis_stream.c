/* A stream connects, and sends AUTH and SELECT if its URL asks for them. Entries wait until those
 * are answered, and are then each sent with XADD. Any error ends the connection and all its
 * entries, and the next entry opens a new one. */
#include "publish/redis_stream.h"

#include <stdlib.h>

#include "base/text.h"
#include "publish/redis_link.h"

struct entry {
    TAILQ_ENTRY(entry) queue;
    struct redis_stream *stream;
    struct sending *sending;
    uint64_t number; /* replies come in this order; 0 until it is sent */
};

struct redis_stream {
    LIST_ENTRY(redis_stream) siblings;
    struct arena arena;
    const char *url;
    struct redis_target target;
    struct redis_link_owner owner;
    struct redis_link *link;
    redisAsyncContext *redis;
    int setup_replies_due;
    uint64_t sent_count, answered_count;
    TAILQ_HEAD(, entry) entries;
};

/* What to report for each of Redis's errors. Its own text is not passed on, since that may quote a
 * command and its password. The last row matches anything. */
static const struct known_error {
    const char *prefix, *meaning;
    bool is_about_the_entry;
} known_errors[] = {
    {"ERR Protocol error: invalid bulk length", "the event is too large for Redis", true},
    {"ERR Protocol error: unauthenticated", "Redis wants a password (NOAUTH)", false},
    {"NOAUTH", "Redis wants a password (NOAUTH)", false},
    {"WRONGPASS", "Redis refused the user name or the password (WRONGPASS)", false},
    {"ERR AUTH", "Redis has no password, but was given one", false},
    {"NOPERM", "this Redis user may not add to the stream (NOPERM)", false},
    {"DENIED", "Redis is in protected mode (DENIED)", false},
    {"ERR DB index", "Redis has no database of that number", false},
    {"ERR max number of clients", "Redis has too many clients", false},
    {"ERR unknown command", "Redis lacks a command; streams need version 5", false},
    {"LOADING", "Redis is still loading its data (LOADING)", false},
    {"BUSY", "Redis is busy with a script (BUSY)", false},
    {"READONLY", "Redis is a read-only replica (READONLY)", false},
    {"MOVED", "Redis Cluster is not supported (MOVED)", false},
    {"OOM", "Redis is out of memory (OOM)", false},
    {"MISCONF", "Redis cannot save to its disk (MISCONF)", false},
    {"WRONGTYPE", "the stream's key holds something else (WRONGTYPE)", false},
    {"", "Redis turns entries away", false},
};

static const struct known_error *classify_error(const redisReply *reply) {
    const struct known_error *known = known_errors;
    const char *text = reply->type == REDIS_REPLY_ERROR ? reply->str : "";
    while (!text_after(text, known->prefix)) known++;
    return known;
}

static struct sending *take(struct entry *entry) {
    TAILQ_REMOVE(&entry->stream->entries, entry, queue);
    return entry->sending;
}

static bool is_ready(const struct redis_stream *stream) {
    return stream->redis && stream->setup_replies_due == 0;
}

static void stream_end(struct redis_stream *stream, enum delivery_outcome if_sent,
                       const char *why) {
    for (struct entry *entry; (entry = TAILQ_FIRST(&stream->entries));) {
        enum delivery_outcome outcome = entry->number ? if_sent : DELIVERY_UNREACHABLE;
        sending_end(take(entry), outcome, "%s%s",
                    outcome == DELIVERY_UNANSWERED ? "no answer: " : "", why);
    }
    LIST_REMOVE(stream, siblings);
    redis_link_close(stream->link);
    arena_release(&stream->arena);
    free(stream);
}

static void end_on_surplus_reply(struct redis_stream *stream) {
    if (redis_link_has_surplus(stream->link))
        stream_end(stream, DELIVERY_UNREACHABLE, "it is not Redis");
}

/* Handles the reply to an XADD. hiredis passes NULL while the connection is ending, when the stream
 * may already have been freed. */
static void on_added(UNUSED redisAsyncContext *redis, void *answer, void *context) {
    const redisReply *reply = answer;
    if (!reply) return;
    struct redis_stream *stream = context;
    struct entry *entry = TAILQ_FIRST(&stream->entries);
    stream->answered_count++;
    bool is_awaited = entry && entry->number == stream->answered_count;

    if (reply->type == REDIS_REPLY_STRING) {
        if (is_awaited) sending_end(take(entry), DELIVERY_ACCEPTED, "added to the stream");
        end_on_surplus_reply(stream);
        return;
    }
    const struct known_error *known = classify_error(reply);
    if (!known->is_about_the_entry) {
        stream_end(stream, DELIVERY_UNREACHABLE, known->meaning);
        return;
    }
    if (is_awaited) sending_end(take(entry), DELIVERY_REFUSED, "%s", known->meaning);
    stream_end(stream, DELIVERY_UNREACHABLE, "Redis hung up over an earlier event");
}

/* Words that are NULL are left out. */
static void command(struct redis_stream *stream, redisCallbackFn *on_reply, const char **words,
                    size_t count) {
    int used = 0;
    for (size_t i = 0; i < count; i++) {
        if (words[i]) words[used++] = words[i];
    }
    if (redisAsyncCommandArgv(stream->redis, on_reply, stream, used, words, NULL) != REDIS_OK)
        die("cannot queue a command for Redis");
}

static void add(struct entry *entry) {
    struct redis_stream *stream = entry->stream;
    const struct message *message = &entry->sending->delivery->message;
    const char *max_length = stream->target.max_length;
    /* clang-format off */
    const char *words[] = {
        "XADD", stream->target.stream, max_length ? "MAXLEN" : NULL, max_length, "*",
        "eventId", message->id,
        "eventType", message->type,
        "correlationId", message->correlation_id ? message->correlation_id : "",
        "event", message->body,
    };
    /* clang-format on */
    command(stream, on_added, words, COUNT(words));
    entry->number = ++stream->sent_count;
}

static void add_waiting_if_ready(struct redis_stream *stream) {
    if (!is_ready(stream)) return;
    for (struct entry *at = TAILQ_FIRST(&stream->entries); at; at = TAILQ_NEXT(at, queue)) add(at);
}

static void on_setup_reply(UNUSED redisAsyncContext *redis, void *answer, void *context) {
    const redisReply *reply = answer;
    if (!reply) return;
    struct redis_stream *stream = context;
    if (reply->type != REDIS_REPLY_STATUS) {
        stream_end(stream, DELIVERY_UNREACHABLE, classify_error(reply)->meaning);
        return;
    }
    stream->setup_replies_due--;
    add_waiting_if_ready(stream);
    end_on_surplus_reply(stream);
}

static void on_connected(struct redis_link_owner *owner, redisAsyncContext *redis) {
    struct redis_stream *stream = CONTAINER_OF(owner, struct redis_stream, owner);
    const struct redis_target *target = &stream->target;
    const char *login[] = {"AUTH", target->user, target->password};
    const char *choice[] = {"SELECT", target->database};
    stream->redis = redis;
    stream->setup_replies_due = (target->password != NULL) + (target->database != NULL);
    if (target->password) command(stream, on_setup_reply, login, COUNT(login));
    if (target->database) command(stream, on_setup_reply, choice, COUNT(choice));
    add_waiting_if_ready(stream);
}

static void on_lost(struct redis_link_owner *owner, const char *why) {
    stream_end(CONTAINER_OF(owner, struct redis_stream, owner), DELIVERY_UNANSWERED, why);
}

/* A timeout ends the whole connection: replies come in order, so no later entry could be answered
 * before the overdue one. */
static void stop(struct sending *sending, enum stop_reason reason) {
    struct entry *entry = sending->carrier;
    struct redis_stream *stream = entry->stream;
    if (reason == STOP_TIMED_OUT) {
        stream_end(stream, DELIVERY_UNANSWERED, "timed out");
    } else {
        sending_end_cancelled(take(entry));
    }
}

static struct redis_stream *stream_for(struct redis_streams *streams, uv_loop_t *loop,
                                       const char *url, struct err *e) {
    for (struct redis_stream *at = LIST_FIRST(streams); at; at = LIST_NEXT(at, siblings)) {
        if (text_equal(at->url, url)) return at;
    }
    struct redis_stream *stream = HEAP_NEW(struct redis_stream);
    if (!redis_parse_url(&stream->arena, url, &stream->target, e)) {
        arena_release(&stream->arena);
        free(stream);
        return NULL;
    }
    stream->url = arena_text(&stream->arena, url);
    stream->owner = (struct redis_link_owner){.on_connected = on_connected, .on_lost = on_lost};
    stream->link = redis_link_open(loop, &stream->target, &stream->owner);
    TAILQ_INIT(&stream->entries);
    LIST_INSERT_HEAD(streams, stream, siblings);
    return stream;
}

bool redis_streams_send(struct redis_streams *streams, struct sending *sending, struct err *e) {
    struct redis_stream *stream =
        stream_for(streams, sending->deadline.loop, sending->delivery->url, e);
    if (!stream) return false;
    struct entry *entry = ARENA_NEW(&sending->arena, struct entry);
    entry->stream = stream;
    entry->sending = sending;
    sending->carrier = entry;
    sending->stop = stop;
    TAILQ_INSERT_TAIL(&stream->entries, entry, queue);
    if (is_ready(stream)) add(entry);
    return true;
}

void redis_streams_close(struct redis_streams *streams) {
    for (struct redis_stream *stream = LIST_FIRST(streams), *next; stream; stream = next) {
        next = LIST_NEXT(stream, siblings);
        stream_end(stream, DELIVERY_CANCELLED, "closed");
    }
}
