// Encodes generated stereo sound as variable-bitrate MP3.
#include "synthetic_media.h"
#include <lame.h>

enum { block_length = 4410, block_count = 400 };

int main(void) {
    static short samples[2 * block_length];
    static unsigned char output[4 * block_length];
    lame_t encoder = lame_init();
    require(encoder && lame_set_VBR(encoder, vbr_default) == 0 && lame_init_params(encoder) == 0, "opening the encoder");
    for (int block = 0; block <= block_count; block++) {
        for (int i = 0; i < 2 * block_length; i++) samples[i] = get_audio_sample(block * block_length + i / 2, i % 2);
        int size = block < block_count ? lame_encode_buffer_interleaved(encoder, samples, block_length, output, sizeof output)
                                       : lame_encode_flush(encoder, output, sizeof output);
        require(size >= 0, "encoding");
        hash_bytes(output, size);
    }
    return print_checksum();
}
