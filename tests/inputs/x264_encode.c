// Encodes a generated video with x264's default settings.
#include "synthetic_media.h"
#include <x264.h>

enum { width = 704, height = 400, frame_count = 16 };

static void encode(x264_t *encoder, x264_picture_t *input) {
    x264_nal_t *units;
    x264_picture_t output;
    int unit_count, size = x264_encoder_encode(encoder, &units, &unit_count, input, &output);
    require(size >= 0, "x264_encoder_encode");
    if (size > 0) hash_bytes(units->p_payload, size);
}

int main(void) {
    x264_param_t options;
    x264_param_default(&options);
    options.i_width = width, options.i_height = height, options.i_csp = X264_CSP_I420, options.i_log_level = X264_LOG_ERROR;
    x264_t *encoder = x264_encoder_open(&options);
    x264_picture_t picture;
    require(encoder && x264_picture_alloc(&picture, X264_CSP_I420, width, height) == 0, "opening the encoder");
    for (int frame = 0; frame < frame_count; frame++) {
        for (int plane = 0; plane < 3; plane++) {
            int scale = plane ? 2 : 1;
            for (int y = 0; y < height / scale; y++)
                for (int x = 0; x < width / scale; x++)
                    picture.img.plane[plane][y * picture.img.i_stride[plane] + x] = get_pixel(x * scale, y * scale, plane, frame);
        }
        picture.i_pts = frame;
        encode(encoder, &picture);
    }
    while (x264_encoder_delayed_frames(encoder)) encode(encoder, NULL);
    return print_checksum();
}
