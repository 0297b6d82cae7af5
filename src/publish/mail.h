/* Sends an alert by SMTP. Cancelling a mail takes up to two seconds. */
#pragma once

#include "publish/alert.h"
#include "publish/sending.h"

void mail_send(struct sending *sending, const struct alert_target *target);
