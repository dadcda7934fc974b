// Gives <math.h> its C meaning under nvcc: a function without the f suffix takes and gives doubles.
//
// C++ would compute sqrt(float) in float, and send fmax(float, double) to a template that only the host has.
// Include this after all C++ headers. If <tgmath.h> is among them, C agrees with C++ and nothing is changed.
#ifndef OFFBENCH_TEMPLATE_C_IN_CUDA_CUH
#define OFFBENCH_TEMPLATE_C_IN_CUDA_CUH

#include <math.h>
#include <stdlib.h>

#if !defined(_GLIBCXX_TGMATH_H) && !defined(_TGMATH_H)
#define acos(x) acos((double)(x))
#define acosh(x) acosh((double)(x))
#define asin(x) asin((double)(x))
#define asinh(x) asinh((double)(x))
#define atan(x) atan((double)(x))
#define atanh(x) atanh((double)(x))
#define cbrt(x) cbrt((double)(x))
#define ceil(x) ceil((double)(x))
#define cos(x) cos((double)(x))
#define cosh(x) cosh((double)(x))
#define erf(x) erf((double)(x))
#define erfc(x) erfc((double)(x))
#define exp(x) exp((double)(x))
#define exp2(x) exp2((double)(x))
#define expm1(x) expm1((double)(x))
#define fabs(x) fabs((double)(x))
#define floor(x) floor((double)(x))
#define ilogb(x) ilogb((double)(x))
#define lgamma(x) lgamma((double)(x))
#define llrint(x) llrint((double)(x))
#define llround(x) llround((double)(x))
#define log(x) log((double)(x))
#define log10(x) log10((double)(x))
#define log1p(x) log1p((double)(x))
#define log2(x) log2((double)(x))
#define logb(x) logb((double)(x))
#define lrint(x) lrint((double)(x))
#define lround(x) lround((double)(x))
#define nearbyint(x) nearbyint((double)(x))
#define rint(x) rint((double)(x))
#define round(x) round((double)(x))
#define sin(x) sin((double)(x))
#define sinh(x) sinh((double)(x))
#define sqrt(x) sqrt((double)(x))
#define tan(x) tan((double)(x))
#define tanh(x) tanh((double)(x))
#define tgamma(x) tgamma((double)(x))
#define trunc(x) trunc((double)(x))
#define atan2(x, y) atan2((double)(x), (double)(y))
#define copysign(x, y) copysign((double)(x), (double)(y))
#define fdim(x, y) fdim((double)(x), (double)(y))
#define fmax(x, y) fmax((double)(x), (double)(y))
#define fmin(x, y) fmin((double)(x), (double)(y))
#define fmod(x, y) fmod((double)(x), (double)(y))
#define hypot(x, y) hypot((double)(x), (double)(y))
#define nextafter(x, y) nextafter((double)(x), (double)(y))
#define pow(x, y) pow((double)(x), (double)(y))
#define remainder(x, y) remainder((double)(x), (double)(y))
#define frexp(x, other) frexp((double)(x), other)
#define ldexp(x, other) ldexp((double)(x), other)
#define modf(x, other) modf((double)(x), other)
#define scalbln(x, other) scalbln((double)(x), other)
#define scalbn(x, other) scalbn((double)(x), other)
#define fma(x, y, z) fma((double)(x), (double)(y), (double)(z))
#define remquo(x, y, other) remquo((double)(x), (double)(y), other)
#endif

// The host alone has these.
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))

#endif
