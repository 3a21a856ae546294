// Deterministic pictures and sound for the codec drivers, in integer arithmetic, and a checksum of their output.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t checksum;

static inline void hash_bytes(const void *data, size_t size) {
    for (const uint8_t *p = data; size--; p++) checksum = checksum * 1099511628211u + *p;
}

static inline int print_checksum(void) { return printf("%016llx\n", (unsigned long long)checksum) < 0; }

static inline void require(int condition, const char *operation) {
    if (!condition) {
        fprintf(stderr, "%s failed\n", operation);
        exit(1);
    }
}

static inline uint32_t scramble(uint32_t x) {
    x *= 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

// A piecewise parabolic approximation of a sine wave, with a period of 65536 and an amplitude of 4096.
static inline int oscillate(uint32_t phase) {
    int x = phase & 32767, y = x * (32768 - x) >> 16;
    return phase & 32768 ? -y : y;
}

// A sample of a textured background that pans, behind tiles that move in another direction.
static inline uint8_t get_pixel(int x, int y, int channel, int frame) {
    uint32_t tile = scramble((x + 1000 - 3 * frame) / 40 * 977 + (y + frame) / 56);
    if (tile % 4 == 0) return (tile >> (8 + channel * 5)) % 200 + scramble(x - 3 * frame + (y + frame) * 4099) % 24;
    int u = x + 2 * frame;
    return 128 + (oscillate(u * 300 + channel * 9000) + oscillate(y * 470 + u * u / 2)) / 100 + scramble(u + y * 4099 + frame) % 5;
}

// A 16-bit sample, at 44.1 kHz, of decaying notes with harmonics and noise.
static inline int get_audio_sample(uint32_t time, int channel) {
    uint32_t step = 300 + scramble(time / 11025) % 900, envelope = 12000 - time % 11025;
    int tone = 0;
    for (uint32_t harmonic = 1; harmonic <= 4; harmonic++) tone += oscillate(time * step * harmonic + channel * 5000) / (int)harmonic;
    return tone * (int)envelope / 4096 + (int)(scramble(2 * time + channel) % 129) - 64;
}
