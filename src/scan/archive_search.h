/* Searches bytes for an embedded archive, more strictly than libclamav does. libclamav matches only
 * four magic bytes, which turn up by chance about once in every gigabyte of compressed video. Each
 * test here must match at least 56 bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool bytes_hold_zip(const uint8_t *bytes, size_t size);

/* A zip, ARJ, 7-Zip, RAR or CAB archive: those that libclamav unpacks from inside other files. */
bool bytes_hold_archive(const uint8_t *bytes, size_t size);
