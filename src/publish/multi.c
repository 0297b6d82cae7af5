#include "publish/multi.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/err.h"

#define KEPT_CONNECTIONS_MAX 32L

struct multi {
    CURLM *curl;
    uv_timer_t timer;
    void (*on_ended)(CURL *, CURLcode);
};

struct watch {
    uv_poll_t poll;
    curl_socket_t fd;
    struct multi *multi;
};

static void advance(struct multi *multi, curl_socket_t fd, int events) {
    int count = 0;
    curl_multi_socket_action(multi->curl, fd, events, &count);
    for (CURLMsg *news; (news = curl_multi_info_read(multi->curl, &count));) {
        if (news->msg == CURLMSG_DONE) multi->on_ended(news->easy_handle, news->data.result);
    }
}

static void on_timer(uv_timer_t *timer) {
    advance(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

/* After a socket error, libcurl is still told to try the socket, since an answer may have arrived
 * before the reset. */
static void on_ready(uv_poll_t *poll, int status, int events) {
    struct watch *watch = poll->data;
    if (status < 0) events = UV_READABLE | UV_WRITABLE;
    advance(watch->multi, watch->fd,
            (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));

    /* libuv stops polling at an error, and libcurl does not know. */
    if (status < 0 && !uv_is_closing((uv_handle_t *)poll)) uv_poll_start(poll, events, on_ready);
}

static void free_owner(uv_handle_t *handle) {
    free(handle->data);
}

static struct watch *watch_open(struct multi *multi, curl_socket_t fd) {
    struct watch *watch = HEAP_NEW(struct watch);
    if (uv_poll_init_socket(multi->timer.loop, &watch->poll, fd) != 0) {
        free(watch);
        return NULL;
    }
    watch->poll.data = watch;
    watch->fd = fd;
    watch->multi = multi;
    uv_unref((uv_handle_t *)&watch->poll);
    curl_multi_assign(multi->curl, fd, watch);
    return watch;
}

/* libcurl calls this to start, change or stop the polling of a socket. It always returns 0, since a
 * failure would end every transfer. One whose socket cannot be polled runs into its deadline
 * instead. */
static int on_watch_wanted(UNUSED CURL *easy, curl_socket_t fd, int wanted, void *context,
                           void *assigned) {
    struct watch *watch = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watch) uv_close((uv_handle_t *)&watch->poll, free_owner);
        return 0;
    }
    if (!watch) watch = watch_open(context, fd);
    int events =
        (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    if (watch) uv_poll_start(&watch->poll, events, on_ready);
    return 0;
}

static int on_timer_wanted(UNUSED CURLM *curl, long delay_ms, void *context) {
    struct multi *multi = context;
    if (delay_ms < 0) {
        uv_timer_stop(&multi->timer);
    } else {
        uv_timer_start(&multi->timer, on_timer, (uint64_t)LARGER(delay_ms, 1), 0);
    }
    return 0;
}

struct multi *multi_open(uv_loop_t *loop, void (*on_ended)(CURL *easy, CURLcode result)) {
    struct multi *multi = HEAP_NEW(struct multi);
    multi->on_ended = on_ended;
    multi->curl = curl_multi_init();
    if (!multi->curl) die("cannot start libcurl's multi interface");
    uv_timer_init(loop, &multi->timer);
    uv_unref((uv_handle_t *)&multi->timer);
    multi->timer.data = multi;
    curl_multi_setopt(multi->curl, CURLMOPT_SOCKETFUNCTION, on_watch_wanted);
    curl_multi_setopt(multi->curl, CURLMOPT_SOCKETDATA, multi);
    curl_multi_setopt(multi->curl, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(multi->curl, CURLMOPT_TIMERDATA, multi);
    curl_multi_setopt(multi->curl, CURLMOPT_MAXCONNECTS, KEPT_CONNECTIONS_MAX);
    return multi;
}

void multi_add(struct multi *multi, CURL *easy) {
    CURLMcode result = curl_multi_add_handle(multi->curl, easy);
    if (result != CURLM_OK) die("cannot start a transfer: %s", curl_multi_strerror(result));
}

void multi_remove(struct multi *multi, CURL *easy) {
    curl_multi_remove_handle(multi->curl, easy);
}

void multi_close(struct multi *multi) {
    curl_multi_cleanup(multi->curl);
    uv_close((uv_handle_t *)&multi->timer, free_owner);
}
