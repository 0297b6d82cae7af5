/* Presents a fuzzer's input to the decoders as a file. */
#pragma once

#include "render/decoder.h"

/* The result is valid until the next call. */
struct decoding *reading_start(const uint8_t *bytes, size_t size);

/* After a step of a decoder: a refusal gives its reason, and anything else is within the limits. */
void require_valid_step(const struct decoding *d, bool ok);
void require_size_within_limits(const struct decoding *d);
