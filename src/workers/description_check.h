/* Checks what a render's child says about a picture, beyond its size and time. */
#pragma once

#include "base/err.h"
#include "model/picture.h"
#include "sandbox/render_wire.h"

/* Adds the kind, frames, duration and ThumbHash to a picture whose type is known. */
MUST_USE bool kind_check(const struct render_answer *answer, const struct render_request *request,
                         struct picture *picture, struct err *e);

MUST_USE bool description_check(const struct render_answer *answer, struct description *description,
                                struct err *e);
