/* Checks that a picture's texts, time and description are valid. The checks share no code with the
 * server's own, so that they can find faults in those too. */
#pragma once

#include "model/picture.h"

void require_valid_line(const char *text, size_t capacity); /* UTF-8, with no control character. */
void require_valid_time(struct taken_time taken);
void require_valid_description(const struct description *description);
