/* The setup and error reporting that all libcurl transfers share, whether they run on the loop
 * (HTTP) or on a thread (SMTP). */
#pragma once

#include <curl/curl.h>

#include "publish/sending.h"
#include "publish/url.h"

struct transfer {
    CURL *easy;
    struct curl_slist *list; /* the headers, or the recipients */
    bool has_begun;          /* connected, secured and logged in: the message is on its way */
};

/* `protocols` is a list such as "http,https". The login, if any, is that of `url`. */
void transfer_open(struct transfer *transfer, const char *address, const struct url *url,
                   const char *protocols);
void transfer_add_to_list(struct transfer *transfer, const char *line);
void transfer_close(struct transfer *transfer);

long transfer_status(const struct transfer *transfer); /* The last one received, or 0. */

/* Ends a sending whose receiver gave no final status, as unreachable or as unanswered. */
void transfer_report_failure(const struct transfer *transfer, CURLcode result,
                             struct sending *sending);
