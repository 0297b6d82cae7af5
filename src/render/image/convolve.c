#include "render/image/convolve.h"

#include <string.h>

#include "base/macros.h"

/* The innermost loops have a constant length, so that compilers vectorise them at -O2. */

static void portable_down(int16_t *to, size_t width, const uint8_t *const *rows,
                          const int16_t *weights, size_t taps) {
    for (size_t x = 0; x < width; x += CONVOLVE_BLOCK) {
        int32_t sums[CONVOLVE_BLOCK] = {0};
        for (size_t t = 0; t < taps; t++) {
            const uint8_t *samples = rows[t] + x;
            for (size_t i = 0; i < CONVOLVE_BLOCK; i++) sums[i] += samples[i] * weights[t];
        }
        for (size_t i = 0; i < CONVOLVE_BLOCK; i++) {
            to[x + i] = (int16_t)((sums[i] + (1 << (DOWN_SHIFT - 1))) >> DOWN_SHIFT);
        }
    }
}

static void portable_across(uint8_t *to, size_t width, const int16_t *row, const uint32_t *firsts,
                            const int16_t *weights, size_t taps) {
    for (size_t x = 0; x < width; x++, weights += taps) {
        const int16_t *samples = row + firsts[x];
        int32_t sum = 1 << (ACROSS_SHIFT - 1);
        for (size_t t = 0; t < taps; t += ACROSS_TAP_BLOCK) {
            for (size_t i = 0; i < ACROSS_TAP_BLOCK; i++) sum += samples[t + i] * weights[t + i];
        }
        to[x] = (uint8_t)SMALLER(LARGER(sum, 0) >> ACROSS_SHIFT, UINT8_MAX);
    }
}

const struct convolver convolver_portable = {portable_down, portable_across};

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

/* Adds a[i] * first weight + b[i] * second weight to each of 16 sums. */
AVX2 static inline void add_two_taps(__m256i sums[2], const uint8_t *a, const uint8_t *b,
                                     __m256i weight_pair) {
    __m256i wide_a = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)a));
    __m256i wide_b = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)b));
    __m256i low = _mm256_madd_epi16(_mm256_unpacklo_epi16(wide_a, wide_b), weight_pair);
    __m256i high = _mm256_madd_epi16(_mm256_unpackhi_epi16(wide_a, wide_b), weight_pair);
    sums[0] = _mm256_add_epi32(sums[0], low);
    sums[1] = _mm256_add_epi32(sums[1], high);
}

/* Packing undoes the shuffle that unpacking made. */
AVX2 static inline void store_sums(int16_t *to, const __m256i sums[2]) {
    _mm256_storeu_si256((void *)to, _mm256_packs_epi32(_mm256_srai_epi32(sums[0], DOWN_SHIFT),
                                                       _mm256_srai_epi32(sums[1], DOWN_SHIFT)));
}

AVX2 static void avx2_down(int16_t *to, size_t width, const uint8_t *const *rows,
                           const int16_t *weights, size_t taps) {
    const __m256i half = _mm256_set1_epi32(1 << (DOWN_SHIFT - 1));
    for (size_t x = 0; x < width; x += 32) {
        __m256i left[2] = {half, half};
        __m256i right[2] = {half, half};
        for (size_t t = 0; t < taps; t += 2) {
            int32_t pair;
            memcpy(&pair, weights + t, sizeof pair);
            add_two_taps(left, rows[t] + x, rows[t + 1] + x, _mm256_set1_epi32(pair));
            add_two_taps(right, rows[t] + x + 16, rows[t + 1] + x + 16, _mm256_set1_epi32(pair));
        }
        store_sums(to + x, left);
        store_sums(to + x + 16, right);
    }
}

/* Eight partial sums of one output sample. */
AVX2 static inline __m256i dot(const int16_t *samples, const int16_t *weights, size_t taps) {
    __m256i sums = _mm256_madd_epi16(load(samples), load(weights));
    for (size_t t = 16; t < taps; t += 16) {
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(load(samples + t), load(weights + t)));
    }
    return sums;
}

AVX2 static void avx2_across(uint8_t *to, size_t width, const int16_t *row, const uint32_t *firsts,
                             const int16_t *weights, size_t taps) {
    const __m128i half = _mm_set1_epi32(1 << (ACROSS_SHIFT - 1));
    for (size_t x = 0; x < width; x += 4, weights += 4 * taps) {
        __m256i a = dot(row + firsts[x], weights, taps);
        __m256i b = dot(row + firsts[x + 1], weights + taps, taps);
        __m256i c = dot(row + firsts[x + 2], weights + 2 * taps, taps);
        __m256i d = dot(row + firsts[x + 3], weights + 3 * taps, taps);
        __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        __m128i sums =
            _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
        sums = _mm_srai_epi32(_mm_add_epi32(sums, half), ACROSS_SHIFT);
        sums = _mm_packs_epi32(sums, sums);
        int32_t four_samples = _mm_cvtsi128_si32(_mm_packus_epi16(sums, sums));
        memcpy(to + x, &four_samples, sizeof four_samples);
    }
}
#endif

const struct convolver *convolver_fastest(void) {
#ifdef __x86_64__
    static const struct convolver avx2 = {avx2_down, avx2_across};
    if (__builtin_cpu_supports("avx2")) return &avx2;
#endif
    return &convolver_portable;
}
