/* Public ids and secrets. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* A version 7 UUID. Ids made in a row sort together, which keeps their indexes compact. */
char *id_new(struct arena *a);
bool id_is_valid(const char *text);

/* The prefix and 256 random bits. Such a secret needs no slow hash: store secret_hash of it. */
char *secret_new(struct arena *a, const char *prefix);
char *secret_hash(struct arena *a, const char *secret);

/* HMAC-SHA-256 of the claim, in hexadecimal. */
char *secret_sign(struct arena *a, const char *secret, const char *claim);
/* Takes as long however much of a guess is right. NULL equals nothing. */
bool secret_equal(const char *guess, const char *secret);
