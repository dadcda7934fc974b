// For each point of a picture of the Mandelbrot set, the iterations until it escapes, up to LIMIT.
//
//     offbench run mandelbrot.c
#define LIMIT 256

typedef struct {
    float re, im;
} complex;

static complex square_plus(complex z, complex c) {
    return (complex){z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im};
}

void mandelbrot(int height, int width, unsigned short count[height][width]) {
#pragma omp parallel for collapse(2) schedule(dynamic, 256)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const complex c = {-2 + 3.0f * x / width, -1.25f + 2.5f * y / height};
            complex z = {0, 0};
            int i = 0;
            while (i < LIMIT && z.re * z.re + z.im * z.im <= 4) {
                z = square_plus(z, c);
                i++;
            }
            count[y][x] = i;
        }
}
