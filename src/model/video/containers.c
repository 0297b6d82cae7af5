#include "model/video/containers.h"

#include "base/macros.h"
#include "base/text.h"

static const struct container containers[] = {
    {"video/mp4", "audio/mp4", "mov", true},
    {"video/quicktime", "audio/mp4", "mov", true},
    {"video/3gpp", "audio/3gpp", "mov", true},
    {"video/x-msvideo", "audio/x-msvideo", "avi", true},
    {"video/x-matroska", "audio/x-matroska", "matroska", true},
    {"video/webm", "audio/webm", "matroska", true},
    {"video/x-ms-asf", "audio/x-ms-wma", "asf", true},
    {"video/x-flv", "audio/x-flv", "flv", true},
    {"video/dv", "audio/dv", "dv", true},
    {"video/ogg", "audio/ogg", "ogg", false},
    {"video/mpeg", "audio/mpeg", "mpeg", false},
    {"video/mp2t", "audio/mp2t", "mpegts", false},
};

const struct container *container_of(const char *content_type) {
    for (size_t i = 0; i < COUNT(containers); i++) {
        if (text_equal(content_type, containers[i].content_type)) return &containers[i];
    }
    return NULL;
}

bool container_has_boxes(const struct container *container) {
    return text_equal(container->demuxer, "mov");
}
