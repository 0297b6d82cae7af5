/* Parses and compares IP addresses and networks, for settings and for limits on clients. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

struct endpoint {
    char host[46]; /* numeric */
    int port;
};

/* "127.0.0.1:8420", "[::1]:8420", "localhost:8420", or ":8420" for every IPv4 address. */
MUST_USE bool endpoint_parse(const char *text, struct endpoint *endpoint);

/* IPv4 is held in its IPv6-mapped form. */
struct network {
    uint8_t bytes[16];
    int prefix_bits;
};

MUST_USE bool network_parse(const char *text, struct network *network); /* "::1", "10.0.0.0/8" */
bool network_contains(const struct network *network, const char *address);
bool address_is_valid(const char *address);
bool address_is_loopback(const char *address);

/* What one client can be expected to control: an IPv4 address, or an IPv6 /64. */
struct address_group {
    char text[33];
};
struct address_group address_group_of(const char *address);
