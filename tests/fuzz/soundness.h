/* What must hold of anything said about a picture. It is written apart from the server's own
 * checks, so that it can judge them too. */
#pragma once

#include "model/picture.h"

void require_valid_line(const char *text, size_t capacity); /* UTF-8, with no control character. */
void require_valid_time(struct taken_time taken);
void require_valid_description(const struct description *description);
