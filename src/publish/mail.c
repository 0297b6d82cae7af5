/* Each mail is sent on a thread of its own, because libcurl blocks while it awaits the answers to
 * the message and to QUIT, even under the multi interface. The thread's last act is to wake the
 * loop, which joins it and reports the outcome. */
#include "publish/mail.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "publish/mail_message.h"
#include "publish/transfer.h"

/* libcurl asks whether to go on once a second, and then waits one more for QUIT. */
#define STOPPING_MS (2 * SECOND_MS)
#define STATUS_LOGIN_REQUIRED 530

struct mail {
    struct sending *sending;
    uv_thread_t thread;
    uv_async_t ended;
    atomic_bool must_stop;
    bool is_cancelled;

    /* Only the thread may touch these while it runs. */
    struct transfer transfer;
    const char *unsent;
    CURLcode result;
};

static size_t on_message_wanted(char *to, UNUSED size_t one, size_t capacity, void *context) {
    struct mail *mail = context;
    size_t size = strnlen(mail->unsent, capacity);
    memcpy(to, mail->unsent, size);
    mail->unsent += size;
    return size;
}

static int on_progress(void *context, UNUSED curl_off_t to_receive, UNUSED curl_off_t received,
                       UNUSED curl_off_t to_send, UNUSED curl_off_t sent) {
    struct mail *mail = context;
    return mail->must_stop;
}

static void send_on_thread(void *context) {
    struct mail *mail = context;
    mail->result = curl_easy_perform(mail->transfer.easy);
    uv_async_send(&mail->ended);
}

static void report(const struct mail *mail) {
    long status = transfer_status(&mail->transfer);
    if (mail->is_cancelled) {
        sending_end_cancelled(mail->sending);
    } else if (mail->result == CURLE_OK) {
        sending_end(mail->sending, DELIVERY_ACCEPTED, "answered %ld", status);
    } else if (status >= 400 && mail->result != CURLE_LOGIN_DENIED) {
        bool is_refused =
            mail->transfer.has_begun && status >= 500 && status != STATUS_LOGIN_REQUIRED;
        sending_end(mail->sending, is_refused ? DELIVERY_REFUSED : DELIVERY_UNREACHABLE,
                    "answered %ld", status);
    } else {
        transfer_report_failure(&mail->transfer,
                                mail->must_stop ? CURLE_OPERATION_TIMEDOUT : mail->result,
                                mail->sending);
    }
}

static void on_closed(uv_handle_t *handle) {
    struct mail *mail = handle->data;
    report(mail);
    transfer_close(&mail->transfer);
    free(mail);
}

static void on_ended(uv_async_t *ended) {
    struct mail *mail = ended->data;
    uv_thread_join(&mail->thread);
    uv_close((uv_handle_t *)ended, on_closed);
}

static void stop(struct sending *sending, enum stop_reason reason) {
    struct mail *mail = sending->carrier;
    mail->is_cancelled |= reason == STOP_CANCELLED;
    mail->must_stop = true;
}

static void prepare(struct mail *mail, const struct alert_target *target) {
    transfer_open(&mail->transfer, target->address, &target->url, "smtp,smtps");
    for (const char *const *to = target->to; *to; to++) transfer_add_to_list(&mail->transfer, *to);

    CURL *easy = mail->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_USE_SSL,
                     (long)(target->requires_tls ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    /* A relay on this machine usually has a self-signed certificate, and nobody can stand between
     * the two ends of a loopback connection. */
    if (url_is_loopback(&target->url)) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    curl_easy_setopt(easy, CURLOPT_MAIL_FROM, target->from);
    curl_easy_setopt(easy, CURLOPT_MAIL_RCPT, mail->transfer.list);
    /* One bad address must not stop the mail to the others. */
    curl_easy_setopt(easy, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
    curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(easy, CURLOPT_READFUNCTION, on_message_wanted);
    curl_easy_setopt(easy, CURLOPT_READDATA, mail);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(easy, CURLOPT_XFERINFODATA, mail);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, 1L); /* so that QUIT is sent on the thread */
}

void mail_send(struct sending *sending, const struct alert_target *target) {
    struct mail *mail = HEAP_NEW(struct mail);
    mail->sending = sending;
    mail->unsent =
        mail_message_compose(&sending->arena, target, &sending->delivery->message, clock_wall_ms());
    prepare(mail, target);
    sending->carrier = mail;
    sending->stop = stop;
    sending_set_timeout(sending, SENDING_TIMEOUT_MS - STOPPING_MS);

    if (uv_async_init(sending->deadline.loop, &mail->ended, on_ended) != 0)
        die("cannot make a signal for the loop");
    mail->ended.data = mail;
    if (uv_thread_create(&mail->thread, send_on_thread, mail) != 0) {
        mail->result = CURLE_OUT_OF_MEMORY;
        uv_close((uv_handle_t *)&mail->ended, on_closed);
    }
}
