/* Recognises a picture or a video that has lost its ending. It only compares a few bytes, to choose
 * which files to send: the renderer finds the true type, after the scan. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MAGIC_BYTES 16

bool name_has_ending(const char *name); /* "Dr. No" and "2019.06.05" have none. */
bool magic_is_media(const char *head, size_t size);
