/* Makes and checks public ids, and secrets such as tokens. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* A version 7 UUID. Ids made in a row sort together, which keeps their indexes compact. */
char *id_new(struct arena *a);
bool id_is_valid(const char *text);

/* A new secret is the prefix followed by 256 random bits. That cannot be guessed, so it needs no
 * slow password hash: store its secret_hash, never the secret itself. */
char *secret_new(struct arena *a, const char *prefix);
char *secret_hash(struct arena *a, const char *secret);

/* HMAC-SHA-256 of the claim, in hexadecimal. */
char *secret_sign(struct arena *a, const char *secret, const char *claim);
/* Compares in constant time, so that timing does not reveal how much of a guess was right. NULL
 * equals nothing. */
bool secret_equal(const char *guess, const char *secret);
