/* Reads and writes unsigned numbers in big-endian or little-endian byte order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum order { ORDER_BIG, ORDER_LITTLE };

/* Of a number longer than 8 bytes, these take the lowest 8. */
static inline uint64_t get_number(const uint8_t *from, size_t size, enum order order) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | from[order == ORDER_BIG ? i : size - 1 - i];
    return number;
}

static inline void put_number(uint8_t *to, size_t size, enum order order, uint64_t number) {
    for (size_t i = 0; i < size; i++, number >>= 8)
        to[order == ORDER_LITTLE ? i : size - 1 - i] = (uint8_t)number;
}

/* Shorthands for fields of at most 4 bytes, in formats whose byte order is fixed. */
static inline uint32_t big_endian(const uint8_t *from, size_t size) {
    return (uint32_t)get_number(from, size, ORDER_BIG);
}

static inline uint32_t little_endian(const uint8_t *from, size_t size) {
    return (uint32_t)get_number(from, size, ORDER_LITTLE);
}
