// Compresses a generated picture at several qualities, and decompresses each result.
#include "synthetic_media.h"
#include <jpeglib.h>

enum { width = 1280, height = 720, row_size = 3 * width };

static JSAMPLE original[height][row_size], decoded[height][row_size];
static struct jpeg_error_mgr errors;

static void compress(int quality, unsigned char **data, unsigned long *size) {
    struct jpeg_compress_struct state = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, data, size);
    state.image_width = width, state.image_height = height, state.input_components = 3, state.in_color_space = JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, quality, TRUE);
    jpeg_start_compress(&state, TRUE);
    while (state.next_scanline < height) jpeg_write_scanlines(&state, &(JSAMPROW){original[state.next_scanline]}, 1);
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
}

static void decompress(const unsigned char *data, unsigned long size) {
    struct jpeg_decompress_struct state = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, data, size);
    jpeg_read_header(&state, TRUE);
    jpeg_start_decompress(&state);
    while (state.output_scanline < height) jpeg_read_scanlines(&state, &(JSAMPROW){decoded[state.output_scanline]}, 1);
    jpeg_finish_decompress(&state);
    jpeg_destroy_decompress(&state);
}

int main(void) {
    for (int y = 0; y < height; y++)
        for (int i = 0; i < row_size; i++) original[y][i] = get_pixel(i / 3, y, i % 3, 0);
    for (int quality = 50; quality < 90; quality++) {
        unsigned char *data = NULL;
        unsigned long size = 0;
        compress(quality, &data, &size);
        decompress(data, size);
        hash_bytes(data, size);
        hash_bytes(decoded[quality], 8 * row_size);
        free(data);
    }
    return print_checksum();
}
