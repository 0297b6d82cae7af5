#include "publish/mail_message.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"

#define LINE_MAX_BYTES 76
#define WORD_MAX_BYTES 39 /* which, encoded, fit on the line of "Subject:" */
#define ID_MAX_BYTES 100
#define BASE64 sodium_base64_VARIANT_ORIGINAL

static bool needs_encoding(const char *subject) {
    for (const char *at = subject; *at; at++) {
        if ((unsigned char)*at >= 0x80) return true;
    }
    return strstr(subject, "=?") != NULL;
}

/* RFC 2047: each encoded word holds whole characters. */
static void add_subject(struct buffer *letter, const char *subject) {
    if (!needs_encoding(subject)) {
        buffer_printf(letter, "Subject: %s\r\n", subject);
        return;
    }
    buffer_add_text(letter, "Subject:");
    for (const unsigned char *at = (const unsigned char *)subject; *at;) {
        size_t size = strnlen((const char *)at, WORD_MAX_BYTES);
        while ((at[size] & 0xc0) == 0x80) size--;
        char word[sodium_base64_ENCODED_LEN(WORD_MAX_BYTES, BASE64)];
        sodium_bin2base64(word, sizeof word, at, size, BASE64);
        buffer_printf(letter, " =?UTF-8?B?%s?=\r\n", word);
        at += size;
    }
}

static void add_message_id(struct buffer *letter, const char *id, const char *from) {
    buffer_add_text(letter, "Message-ID: <");
    for (size_t i = 0; id[i] && i < ID_MAX_BYTES; i++) {
        buffer_add(letter, isalnum((unsigned char)id[i]) ? &id[i] : "-", 1);
    }
    buffer_printf(letter, "%s>\r\n", strchr(from, '@'));
}

static void add_quoted_printable(struct buffer *letter, const char *text) {
    size_t line_start = letter->size;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n' || letter->size - line_start + strlen("=XX=") > LINE_MAX_BYTES) {
            buffer_add_text(letter, *at == '\n' ? "\r\n" : "=\r\n");
            line_start = letter->size;
        }
        bool is_leading_dot = *at == '.' && letter->size == line_start;
        bool is_trailing_space = *at == ' ' && (at[1] == '\n' || at[1] == '\0');
        if (*at > '~' || *at == '=' || is_leading_dot || is_trailing_space) {
            buffer_printf(letter, "=%02X", *at);
        } else if (*at != '\n') {
            buffer_add(letter, at, 1);
        }
    }
    if (letter->size > line_start) buffer_add_text(letter, "\r\n");
}

char *mail_message_compose(struct arena *a, const struct alert_target *target,
                           const struct message *message, int64_t now_ms) {
    struct alert_words words = alert_words_of(a, message);
    struct time_text date = clock_http_date(now_ms);
    struct buffer letter = {0};
    buffer_printf(&letter, "Date: %.*s+0000\r\n", (int)(strlen(date.text) - strlen("GMT")),
                  date.text);
    buffer_printf(&letter, "From: Sleetgarden <%s>\r\nTo:", target->from);
    for (const char *const *to = target->to; *to; to++) {
        buffer_printf(&letter, " %s%s\r\n", *to, to[1] ? "," : "");
    }
    add_subject(&letter, words.title);
    add_message_id(&letter, message->id, target->from);
    buffer_add_text(&letter, "Auto-Submitted: auto-generated\r\n"
                             "MIME-Version: 1.0\r\n"
                             "Content-Type: text/plain; charset=UTF-8\r\n"
                             "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    add_quoted_printable(&letter, words.text);

    char *text = arena_text(a, letter.bytes);
    buffer_release(&letter);
    return text;
}
