/* Formats an alert as a mail message: 7-bit text in short lines that end in CRLF, none of which
 * starts with a dot. */
#pragma once

#include "publish/alert.h"

char *mail_message_compose(struct arena *a, const struct alert_target *target,
                           const struct message *message, int64_t now_ms);
