#include "publish/transfer.h"

#include <fcntl.h>
#include <stdlib.h>

static int on_socket_made(UNUSED void *context, curl_socket_t fd, UNUSED curlsocktype purpose) {
    return fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

static int on_begun(void *context, UNUSED char *peer, UNUSED char *local, UNUSED int peer_port,
                    UNUSED int local_port) {
    struct transfer *transfer = context;
    transfer->has_begun = true;
    return CURL_PREREQFUNC_OK;
}

/* libcurl's defaults do the rest: it verifies certificates and follows no redirect. */
void transfer_open(struct transfer *transfer, const char *address, const struct url *url,
                   const char *protocols) {
    CURL *easy = transfer->easy = curl_easy_init();
    if (!easy || curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, protocols) != CURLE_OK)
        die("cannot make a libcurl transfer for %s", protocols);
    curl_easy_setopt(easy, CURLOPT_URL, address);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_socket_made);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_begun);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);

    /* Without this, stopping a transfer would wait for the thread that looks up its host. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);

    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities && authorities[0]) curl_easy_setopt(easy, CURLOPT_CAINFO, authorities);
    if (url_is_loopback(url)) curl_easy_setopt(easy, CURLOPT_PROXY, "");
    if (url->user || url->password) {
        curl_easy_setopt(easy, CURLOPT_USERNAME, url->user ? url->user : "");
        curl_easy_setopt(easy, CURLOPT_PASSWORD, url->password ? url->password : "");
    }
}

void transfer_add_to_list(struct transfer *transfer, const char *line) {
    transfer->list = curl_slist_append(transfer->list, line);
    if (!transfer->list) die("cannot allocate a list for libcurl");
}

void transfer_close(struct transfer *transfer) {
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->list);
}

long transfer_status(const struct transfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* Names the errors that mean an unreachable receiver, or returns NULL. They can occur even after a
 * transfer has begun: when a reused connection proves dead, libcurl starts over with a new one. */
static const char *unreachable_reason(CURLcode result) {
    switch (result) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return "cannot find the host";
    case CURLE_COULDNT_RESOLVE_PROXY:
        return "cannot find the proxy";
    case CURLE_COULDNT_CONNECT:
        return "cannot connect";
    case CURLE_SSL_CONNECT_ERROR:
        return "the TLS handshake failed";
    case CURLE_PEER_FAILED_VERIFICATION:
        return "its certificate is not trusted for this host";
    case CURLE_USE_SSL_FAILED:
        return "it offers no STARTTLS, which a password needs";
    case CURLE_LOGIN_DENIED:
        return "it refused the user name or the password";
    default:
        return NULL;
    }
}

/* libcurl's error buffer would say more, but it is not used because it quotes hosts and answers. */
void transfer_report_failure(const struct transfer *transfer, CURLcode result,
                             struct sending *sending) {
    const char *reason = unreachable_reason(result);
    const char *cause =
        result == CURLE_OPERATION_TIMEDOUT ? "timed out" : curl_easy_strerror(result);
    if (reason) {
        sending_end(sending, DELIVERY_UNREACHABLE, "%s", reason);
    } else if (transfer->has_begun) {
        sending_end(sending, DELIVERY_UNANSWERED, "no answer: %s", cause);
    } else {
        sending_end(sending, DELIVERY_UNREACHABLE, "cannot connect: %s", cause);
    }
}
