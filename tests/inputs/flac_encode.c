// Encodes generated stereo sound as FLAC, and lets the encoder verify it by decoding.
#include "synthetic_media.h"
#include <FLAC/stream_encoder.h>

enum { block_length = 4410, block_count = 600 };

static FLAC__StreamEncoderWriteStatus hash_output(const FLAC__StreamEncoder *encoder, const FLAC__byte *data, size_t size,
                                                  uint32_t sample_count, uint32_t frame, void *context) {
    hash_bytes(data, size);
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

int main(void) {
    static FLAC__int32 samples[2 * block_length];
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    require(encoder && FLAC__stream_encoder_set_compression_level(encoder, 8) && FLAC__stream_encoder_set_verify(encoder, 1) &&
                FLAC__stream_encoder_init_stream(encoder, hash_output, NULL, NULL, NULL, NULL) == FLAC__STREAM_ENCODER_INIT_STATUS_OK,
            "opening the encoder");
    for (int block = 0; block < block_count; block++) {
        for (int i = 0; i < 2 * block_length; i++) samples[i] = get_audio_sample(block * block_length + i / 2, i % 2);
        require(FLAC__stream_encoder_process_interleaved(encoder, samples, block_length), "encoding");
    }
    require(FLAC__stream_encoder_finish(encoder), "finishing");
    return print_checksum();
}
