// The conventions of the PolyBench suite, in which kernels.c is written.
#ifndef DATA_TYPE
#define DATA_TYPE double
#define SCALAR_VAL(x) x
#define SQRT_FUN(x) sqrt(x)
#endif
#define PADDING 0
#define ARRAY_1D(name, a) name[a + PADDING]
#define ARRAY_2D(name, a, b) name[a + PADDING][b + PADDING]
#define ARRAY_3D(name, a, b, c) name[a + PADDING][b + PADDING][c + PADDING]
#define BOUND(x) x
