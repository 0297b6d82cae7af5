#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void err_set(struct err *e, enum err_code code, const char *format, ...) {
    char text[sizeof e->text]; /* the arguments may point into e->text */
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(e->text, text, strlen(text) + 1);
    e->code = code;
}

static enum err_code code_of(int number) {
    if (number == ENOSPC || number == EDQUOT) return ERR_FULL;
    return number == EMFILE || number == ENFILE ? ERR_BUSY : ERR_IO;
}

void err_set_errno(struct err *e, const char *format, ...) {
    int number = errno;
    char what[sizeof e->text];
    char cause[100];
    va_list args;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    err_set(e, code_of(number), "%s: %s", what, strerror_r(number, cause, sizeof cause));
    errno = number;
}

void die(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fputs("sleetgarden: fatal: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}
