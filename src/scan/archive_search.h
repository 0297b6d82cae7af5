/* Tells an archive inside other bytes from the marks that compressed video holds by chance.
 * libclamav looks only for four bytes, which turn up about once in every gigabyte. Each test here
 * takes at least 56 bits to match. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool bytes_hold_zip(const uint8_t *bytes, size_t size);

/* A zip, ARJ, 7-Zip, RAR or CAB archive: those that libclamav unpacks from inside other files. */
bool bytes_hold_archive(const uint8_t *bytes, size_t size);
