// A procedure, written once for all five backends.
#include <offbench/for_each.h>

#include <math.h>

typedef struct pendulum {
    float angle, speed, length;
} pendulum;

typedef struct timing {
    float seconds;
    int steps;
} timing;

OB_PROCEDURE(advance, record, arguments) {
    pendulum *p = (pendulum *)record;
    const timing *t = (const timing *)arguments;
    for (int step = 0; step < t->steps; step++) {
        p->speed -= t->seconds * 9.81F / p->length * sinf(p->angle);
        p->angle += t->seconds * p->speed;
    }
}
