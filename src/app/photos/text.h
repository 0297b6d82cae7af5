/* Which pictures and documents have their text read, and who may see that text. */
#pragma once

#include "app/sharing/access.h"
#include "model/settings/settings.h"

/* The result of a job of the text stage that found its program gone. */
#define TEXT_RESULT_UNREAD "unread"

/* Whether the settings allow OCR, and Tesseract is installed with a language. */
bool text_ocr_is_available(const struct settings *settings);

/* Whether the picture is read whatever its text_hint says. */
bool text_is_read_without_hint(const struct settings *settings, const struct version *v);

/* Whether the quick look at a picture has found no text, and nothing else speaks for reading it. */
bool text_is_ruled_out(const struct settings *settings, const struct version *v);

/* Sets *text to NULL if no reading has been tried yet, and to "" if it has found nothing. */
MUST_USE bool text_find(struct db *db, const struct settings *settings, const struct viewer *viewer,
                        const char *photo_id, const char **text, struct err *e);
