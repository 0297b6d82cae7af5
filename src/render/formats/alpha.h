/* For formats that store colours multiplied by their alpha, which the canvas does itself. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void alpha_unpremultiply(uint8_t *rgba, size_t width); /* One packed row, in place. */
