/* Turns the properties of an XMP packet into metadata. */
#pragma once

#include "render/metadata/metadata.h"
#include "render/metadata/xmp_packet.h"

/* Takes the arguments of xmp_packet_parse. What came before an error is still read. */
struct xmp_error xmp_read(struct metadata *metadata, struct source *source, uint64_t offset,
                          uint64_t size, size_t memory_bytes);
