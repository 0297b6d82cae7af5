#include "model/address.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"

static const uint8_t ipv4_prefix[12] = {[10] = 0xff, [11] = 0xff};

static bool address_parse(const char *text, uint8_t bytes[16]) {
    memcpy(bytes, ipv4_prefix, sizeof ipv4_prefix);
    return inet_pton(AF_INET, text, bytes + 12) == 1 || inet_pton(AF_INET6, text, bytes) == 1;
}

bool address_is_valid(const char *address) {
    uint8_t bytes[16];
    return address_parse(address, bytes);
}

bool address_is_loopback(const char *address) {
    return text_after(address, "127.") || text_equal(address, "::1");
}

struct address_group address_group_of(const char *address) {
    uint8_t bytes[16] = {0};
    bool is_ipv6 = address_parse(address, bytes) && memcmp(bytes, ipv4_prefix, 12) != 0;
    struct address_group group;
    text_to_hex(group.text, bytes, is_ipv6 ? 8 : 16);
    return group;
}

bool endpoint_parse(const char *text, struct endpoint *endpoint) {
    const char *colon = strrchr(text, ':');
    int64_t port = 0;
    if (!colon || !text_to_count(colon + 1, &port) || port > 65535) return false;
    endpoint->port = (int)port;

    size_t length = (size_t)(colon - text);
    if (length > 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    } else if (memchr(text, ':', length)) {
        return false; /* the last group of an IPv6 address would pass for the port */
    }
    if (length >= sizeof endpoint->host) return false;
    text_copy(endpoint->host, length + 1, text);
    if (length == 0) TEXT_COPY(endpoint->host, "0.0.0.0");
    if (text_equal_any_case(endpoint->host, "localhost")) TEXT_COPY(endpoint->host, "127.0.0.1");
    return address_is_valid(endpoint->host);
}

bool network_parse(const char *text, struct network *network) {
    char address[46];
    size_t length = strcspn(text, "/");
    if (length >= sizeof address) return false;
    text_copy(address, length + 1, text);

    int64_t width = strchr(address, ':') ? 128 : 32;
    int64_t bits = width;
    if (text[length] && (!text_to_count(text + length + 1, &bits) || bits > width)) return false;
    network->prefix_bits = (int)(128 - width + bits);
    return address_parse(address, network->bytes);
}

bool network_contains(const struct network *network, const char *address) {
    uint8_t bytes[16];
    if (!address_parse(address, bytes)) return false;
    for (int bit = 0; bit < network->prefix_bits; bit++) {
        if ((bytes[bit / 8] ^ network->bytes[bit / 8]) & (0x80 >> bit % 8)) return false;
    }
    return true;
}
