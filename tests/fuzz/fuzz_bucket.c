/* What comes from a bucket: XML, headers and encrypted objects. An input is tried as each of them,
 * and is also encrypted, to come back whole however it is cut up, and not at all once changed. */
/* Runs on: sanitizers. */
#include <string.h>

#include "app/replica/cipher.h"
#include "base/text.h"
#include "fuzz.h"
#include "publish/s3/xml.h"

#define KEY "originals/ab/abc"

static const struct replica_keys keys = {.is_encrypted = true, .content = {1}};

static bool collect(void *buffer, const void *bytes, size_t size, UNUSED struct err *e) {
    buffer_add(buffer, bytes, size);
    return true;
}

static bool read_next(void *context, void *bytes, size_t *size, UNUSED struct err *e) {
    const char **next = context;
    memcpy(bytes, *next, *size);
    *next += *size;
    return true;
}

static struct buffer encrypt_all(const struct buffer *plain) {
    struct cipher *cipher = cipher_open(&keys, KEY);
    const char *next = plain->bytes;
    struct source source =
        cipher_encrypt(cipher, (struct source){read_next, (void *)&next, (int64_t)plain->size});
    struct buffer stored = {0};
    while (stored.size < (size_t)source.size_bytes) {
        char piece[1000];
        size_t size = sizeof piece;
        REQUIRE(source.read(source.context, piece, &size, &(struct err){0}) && size > 0);
        buffer_add(&stored, piece, size);
    }
    REQUIRE(stored.size == (size_t)cipher_stored_size(&keys, (int64_t)plain->size));
    cipher_close(cipher);
    return stored;
}

/* Whether the object is accepted. If it is, it must give `expected`. */
static bool decrypts(const char *key, const char *stored, size_t size, enum split split,
                     const struct buffer *expected) {
    struct cipher *cipher = cipher_open(&keys, key);
    struct buffer plain = {0};
    struct sink sink = cipher_decrypt(cipher, (struct sink){collect, &plain});
    struct err e;
    bool ok = true;
    for (size_t done = 0, count = 0; ok && done < size; done += count) {
        count = split_next(split, (const uint8_t *)stored + done, size - done);
        ok = sink.write(sink.context, stored + done, count, &e);
    }
    ok = ok && cipher_finish(cipher, &e);
    REQUIRE(ok ? buffers_equal(&plain, expected) : e.code == ERR_CHECKSUM);
    buffer_release(&plain);
    cipher_close(cipher);
    return ok;
}

/* Some inputs are padded, so that their sizes lie around the end of a chunk. */
static void check_cipher(const uint8_t *bytes, size_t size) {
    static const char padding[64 * KIB];
    struct buffer plain = {0};
    buffer_add(&plain, bytes, size);
    if (size % 4 == 0) buffer_add(&plain, padding, sizeof padding - size + size / 4 % 3 - !!size);
    REQUIRE(!decrypts(KEY, plain.bytes, plain.size, SPLIT_NOWHERE, &plain));

    struct buffer stored = encrypt_all(&plain);
    for (enum split split = 0; split < SPLIT_COUNT; split++)
        REQUIRE(decrypts(KEY, stored.bytes, stored.size, split, &plain));
    REQUIRE(stored.size > plain.size && stored.size > 0);
    size_t place = text_hash(plain.bytes) % stored.size;
    REQUIRE(!decrypts(KEY "d", stored.bytes, stored.size, SPLIT_NOWHERE, &plain));
    REQUIRE(!decrypts(KEY, stored.bytes, place, SPLIT_NOWHERE, &plain));
    REQUIRE(!decrypts(KEY, stored.bytes, stored.size - 17, SPLIT_NOWHERE, &plain));
    REQUIRE(!decrypts(KEY, stored.bytes, stored.size + 1, SPLIT_NOWHERE, &plain));
    stored.bytes[place] ^= 1;
    REQUIRE(!decrypts(KEY, stored.bytes, stored.size, SPLIT_NOWHERE, &plain));
    buffer_release(&stored);
    buffer_release(&plain);
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct buffer text = {0};
    buffer_add(&text, bytes, size);
    bool is_listing = xml_walk(&text, "ListBucketResult", NULL, NULL);
    REQUIRE(!is_listing || !xml_walk(&text, "Error", NULL, NULL));
    REQUIRE(is_listing || !xml_find(&arena, &text, "ListBucketResult", "Key"));

    struct replica_keys opened;
    struct err e;
    REQUIRE(!header_open(text.bytes, "mine", NULL, &opened, &e) || !opened.is_encrypted);
    check_cipher(bytes, size);
    buffer_release(&text);
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("<?xml version=\"1.0\"?><ListBucketResult><IsTruncated>true</IsTruncated><Contents>"
         "<Key>a&amp;b</Key><Size>12</Size></Contents></ListBucketResult>");
    SEED("  <Error><Code>SlowDown</Code></Error>");
    SEED("{\"format\": 1, \"libraryId\": \"mine\", \"encryption\": \"none\"}");
    SEED("SLEETGD1 and then more than the twenty-four bytes of a header");
}

const struct target target = {add_seeds, check, .rounds = 600};
