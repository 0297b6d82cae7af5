/* Detects a file's type from its first bytes. Its name and its declared type are ignored. */
#pragma once

#include "render/decoder.h"

struct file_type {
    const char *content_type;      /* empty if the bytes were not recognised */
    const char *description;       /* completes "This is ..." */
    const struct decoder *decoder; /* NULL if there is none */
};

struct file_type file_type_of(struct source *source);
void file_type_prepare_decoders(void); /* Calls each decoder's `prepare`. */
