// Small graphs of pointers, written out in a line.
#ifndef TASKS_TESTS_SCENE_H
#define TASKS_TESTS_SCENE_H

#include "view_linked.h"

#include "formats/scratch.h"
#include "kernel.h"

enum { SCENE_NODES = 10 };

typedef struct scene {
    tasks_node nodes[SCENE_NODES];
    tasks_edge edges[SCENE_NODES][SCENE_NODES];
    tasks_view view;
} scene;

// `colours` has a digit for each node, and `edges` a pair of digits for each edge: "01 12".
static inline void set_scene(scene *s, const char *colours, const char *edges) {
    *s = (scene){.view = {s->nodes, false}};
    for (int a = 0; colours[a]; a++) {
        s->nodes[a] = (tasks_node){.colour = (uint32_t)(colours[a] - '0'), .proposal = TASKS_NONE};
        for (int b = SCENE_NODES - 1; b >= 0; b--) {
            const char there[] = {(char)('0' + a), (char)('0' + b), 0}, back[] = {there[1], there[0], 0};
            if (!strstr(edges, there) && !strstr(edges, back))
                continue;
            s->edges[a][b] = (tasks_edge){&s->nodes[b], s->nodes[a].edges};
            s->nodes[a].edges = &s->edges[a][b];
            s->nodes[a].degree++;
        }
    }
}

static inline uint64_t colours_in(const char *digits) {
    uint64_t set = 0;
    for (; *digits; digits++)
        set |= set_of((uint32_t)(*digits - '0'));
    return set;
}

#endif
