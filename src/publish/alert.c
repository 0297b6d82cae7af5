#include "publish/alert.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"

#define TITLE_MAX_BYTES 250
#define TEXT_MAX_BYTES 4000         /* ntfy makes an attachment of more than 4,096 */
#define DISCORD_TEXT_MAX_BYTES 1700 /* with the title, under its limit of 2,000 characters */

static const char *repair_lines(struct arena *a, const char *text, size_t max_bytes) {
    struct buffer lines = {0};
    char *rest = arena_copy(a, text, strnlen(text, 2 * max_bytes));
    while (rest && lines.size < max_bytes) {
        buffer_add_text(&lines, text_repair(a, strsep(&rest, "\n"), max_bytes - lines.size));
        if (rest && lines.size < max_bytes) buffer_add_text(&lines, "\n");
    }
    const char *repaired = lines.size ? arena_text(a, lines.bytes) : "";
    buffer_release(&lines);
    return repaired;
}

struct alert_words alert_words_of(struct arena *a, const struct message *message) {
    return (struct alert_words){
        .title = text_repair(a, message->title ? message->title : message->type, TITLE_MAX_BYTES),
        .text = repair_lines(a, message->body, TEXT_MAX_BYTES),
    };
}

/* Serialises `json` into the arena, and releases it. */
static const char *dump(struct arena *a, json_t *json) {
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    if (!text) die("cannot write an alert as JSON");
    const char *copy = arena_text(a, text);
    free(text);
    json_decref(json);
    return copy;
}

struct post alert_compose(struct arena *a, const struct alert_target *target,
                          const struct message *message, int64_t now_ms) {
    struct post post = {.address = target->address, .url = target->url};
    struct alert_words words = alert_words_of(a, message);
    bool is_good = message->is_good_news;
    json_t *json = NULL;

    if (target->service == ALERT_NTFY) {
        json = json_pack("{ss ss ss si s[s]}", "topic", target->topic, "title", words.title,
                         "message", words.text, "priority", is_good ? 3 : 4, "tags",
                         is_good ? "white_check_mark" : "warning");
        if (target->token)
            post.headers[0] =
                post_header(a, "Authorization", arena_printf(a, "Bearer %s", target->token));
    } else if (target->service == ALERT_GOTIFY) {
        json = json_pack("{ss ss si}", "title", words.title, "message", words.text, "priority",
                         is_good ? 4 : 8);
        post.headers[0] = post_header(a, "X-Gotify-Key", target->token);
    } else if (target->service == ALERT_DISCORD) {
        /* With no mention allowed, an "@everyone" in the text pings nobody. */
        const char *text = repair_lines(a, words.text, DISCORD_TEXT_MAX_BYTES);
        json = json_pack("{ss s{s[]}}", "content", arena_printf(a, "**%s**\n%s", words.title, text),
                         "allowed_mentions", "parse");
    } else {
        /* A plain webhook. Chat services show only "text". The headers are for an ntfy server whose
         * URL was not recognised as one. */
        json = json_pack("{ss ss ss++ ss ss ss}", "title", words.title, "message", words.text,
                         "text", words.title, "\n", words.text, "name",
                         text_repair(a, message->type, TITLE_MAX_BYTES), "status",
                         is_good ? "resolved" : "firing", "at", clock_rfc3339(now_ms).text);
        post.headers[0] = post_header(a, "X-Title", words.title);
        post.headers[1] = post_header(a, "X-Priority", is_good ? "3" : "4");
    }
    post.json = dump(a, json);
    return post;
}
