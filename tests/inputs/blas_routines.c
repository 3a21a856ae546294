// Calls GSL's reference BLAS on generated matrices, with routines of all three levels.
#include "synthetic_media.h"
#include <gsl/gsl_cblas.h>

enum { order = 200, length = order * order, round_count = 30 };

static float single_a[length], single_b[length], single_c[length];
static double double_a[length], double_b[length], double_c[length];

int main(void) {
    for (int i = 0; i < length; i++) {
        double_a[i] = single_a[i] = (int)(scramble(i) % 2001 - 1000) / 1024.0f;
        double_b[i] = single_b[i] = oscillate(i * 1234) / 4096.0f;
    }
    for (int round = 0; round < round_count; round++) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, single_a, order, single_b, order, 0.5f, single_c, order);
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, order, order, order, 1, double_a, order, double_b, order, 0.5, double_c, order);
        cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, order, order / 2, 1, double_a, order, 0.5, double_c, order);
        for (int row = 0; row < 50; row++) {
            cblas_sgemv(CblasRowMajor, CblasTrans, order, order, 1, single_a, order, single_b, 1, 0.5f, single_c + row * order, 1);
            cblas_srot(length, single_a, 1, single_b, 1, 0.6f, 0.8f);
            cblas_daxpy(length, 0.25, double_a, 1, double_c, 1);
            cblas_dscal(length, 0.99, double_c, 1);
        }
    }
    hash_bytes(single_c, sizeof single_c);
    hash_bytes(double_c, sizeof double_c);
    return print_checksum();
}
