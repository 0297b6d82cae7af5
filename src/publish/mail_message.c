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
static void add_subject(struct buffer *mail, const char *subject) {
    if (!needs_encoding(subject)) {
        buffer_printf(mail, "Subject: %s\r\n", subject);
        return;
    }
    buffer_add_text(mail, "Subject:");
    for (const unsigned char *at = (const unsigned char *)subject; *at;) {
        size_t size = strnlen((const char *)at, WORD_MAX_BYTES);
        while ((at[size] & 0xc0) == 0x80) size--;
        char word[sodium_base64_ENCODED_LEN(WORD_MAX_BYTES, BASE64)];
        sodium_bin2base64(word, sizeof word, at, size, BASE64);
        buffer_printf(mail, " =?UTF-8?B?%s?=\r\n", word);
        at += size;
    }
}

static void add_message_id(struct buffer *mail, const char *id, const char *from) {
    buffer_add_text(mail, "Message-ID: <");
    for (size_t i = 0; id[i] && i < ID_MAX_BYTES; i++) {
        buffer_add(mail, isalnum((unsigned char)id[i]) ? &id[i] : "-", 1);
    }
    buffer_printf(mail, "%s>\r\n", strchr(from, '@'));
}

static void add_quoted_printable(struct buffer *mail, const char *text) {
    size_t line_start = mail->size;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n' || mail->size - line_start + strlen("=XX=") > LINE_MAX_BYTES) {
            buffer_add_text(mail, *at == '\n' ? "\r\n" : "=\r\n");
            line_start = mail->size;
        }
        bool is_leading_dot = *at == '.' && mail->size == line_start;
        bool is_trailing_space = *at == ' ' && (at[1] == '\n' || at[1] == '\0');
        if (*at > '~' || *at == '=' || is_leading_dot || is_trailing_space) {
            buffer_printf(mail, "=%02X", *at);
        } else if (*at != '\n') {
            buffer_add(mail, at, 1);
        }
    }
    if (mail->size > line_start) buffer_add_text(mail, "\r\n");
}

char *mail_message_compose(struct arena *a, const struct alert_target *target,
                           const struct message *message, int64_t now_ms) {
    struct alert_words words = alert_words_of(a, message);
    struct time_text date = clock_http_date(now_ms);
    struct buffer mail = {0};
    buffer_printf(&mail, "Date: %.*s+0000\r\n", (int)(strlen(date.text) - strlen("GMT")),
                  date.text);
    buffer_printf(&mail, "From: Sleetgarden <%s>\r\nTo:", target->from);
    for (const char *const *to = target->to; *to; to++) {
        buffer_printf(&mail, " %s%s\r\n", *to, to[1] ? "," : "");
    }
    add_subject(&mail, words.title);
    add_message_id(&mail, message->id, target->from);
    buffer_add_text(&mail, "Auto-Submitted: auto-generated\r\n"
                           "MIME-Version: 1.0\r\n"
                           "Content-Type: text/plain; charset=UTF-8\r\n"
                           "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    add_quoted_printable(&mail, words.text);

    char *text = arena_text(a, mail.bytes);
    buffer_release(&mail);
    return text;
}
