// What the files behind ob_make_blocks share.
//
// A thread takes a block of iterations, its lanes, and runs each statement for all of them in turn. They are
// independent, so any such order is right. Control flow that is the same in all lanes is run once, so an
// inner loop goes over the whole block: this is unroll-and-jam, and on a CPU outer-loop vectorisation.
#ifndef OB_TRANSLATE_BLOCKS_H
#define OB_TRANSLATE_BLOCKS_H

#include "translate/ways/ways.h"

enum { OB_CREW_SIDE = 16 };
#define OB_CREW_FILLS_HERE "ob_fills_here"

// The block along one of the stage's dimensions.
typedef struct ob_side {
    int dimension, lanes;
    ob_variable *lane;
    ob_node *apart;                    // how far apart the lanes are, or NULL for 1
    ob_node *left;                     // iterations from the first lane on
    ob_variable *counter;              // the loop's own variable, or NULL for a single lane
    ob_node *value;                    // of that in the current lane
    ob_node *declaration, *iterations; // of that variable; and along the whole side
    ob_node *seat,
        *tile_first; // in a crew: the thread's place along this side, and the crew's first iteration
    bool by_one;     // it goes up by one from lane to lane
} ob_side;

// A variable that differs between lanes, and the arrays that stand for it once it is declared: one, or one
// for each member of a small struct.
typedef struct ob_varying {
    ob_variable *variable, **arrays;
} ob_varying;

// On a CPU, control flow that differs between lanes runs under a mask: an array that says which lanes take
// part.
typedef struct ob_mask {
    struct ob_mask *outer;
    ob_node *scope; // variables that are declared in this are seen only by lanes that take part
    ob_variable *array;
    bool of_loop; // `break` clears the masks out to this one, and `continue` those within it
} ob_mask;

typedef struct ob_blocker {
    ob_program *program;
    ob_node *stage;
    ob_block_shape shape;
    ob_side sides[2]; // rows and columns
    ob_varying *varying;
    ob_variable **panels;
    ob_variable *position; // of the thread in its crew, or NULL without one
    ob_node *crew_filling; // goes where the word OB_CREW_FILLS_HERE stands, since it has no lanes
    ob_mask *mask;
    struct {
        ob_node *loop, *body; // the last loop over the lanes, if later statements may join it
        bool cut;
    } open;
    bool partial; // the block lies at the range's edge, and lacks some lanes
    bool refused;
    ob_block_gains gains;
} ob_blocker;

// lanes.c: variables and statements, lane by lane. Those that take a block append to it.
ob_varying *ob_find_varying(const ob_blocker *b, const ob_variable *variable);
// Whether it can't be run once for all lanes.
bool ob_differs(const ob_blocker *b, ob_node *root);
ob_variable *ob_declare_lanes(ob_blocker *b, const char *name, const ob_type *type, ob_node *block);
// The current lane's copy of element `index`, or of a scalar for NULL.
ob_node *ob_lane_place(const ob_blocker *b, ob_variable *array, ob_node *index, ob_where where);
// How many of the block's columns exist.
ob_node *ob_columns_there(const ob_blocker *b, ob_where where);
// Runs a statement for each lane that exists and takes part.
void ob_for_each_lane(ob_blocker *b, ob_node *statement, ob_node *block);
// The same for a declaration; and for any statement of the user's.
void ob_declare_for_lanes(ob_blocker *b, ob_node *declaration, ob_node *block);
void ob_run_in_lanes(ob_blocker *b, const ob_node *statement, ob_node *block);

// vectors.c: on a CPU.
// Stores the lanes' values past the cache. False if the block doesn't, or can't.
bool ob_stream_store(ob_blocker *b, ob_node *store, ob_variable *values, ob_node *block);
// Prepends what starts to load a later block's part of the arrays that the body reads in order. A processor's
// own prefetching rests while a block works on what it has.
void ob_fetch_later_lanes(const ob_blocker *b, ob_node *body, ob_node *block);
// Makes the statement's calls of the maths library for all lanes at once, and leaves it their results.
void ob_call_in_vectors(ob_blocker *b, ob_node *statement, ob_node *block);
void ob_contribute_in_turn(ob_blocker *b, ob_node *contribution, ob_node *block);

// masks.c: control flow.
// Finds the variables that differ between lanes.
void ob_mark_varying(ob_blocker *b, ob_node *body);
// Appends what runs the statement for all lanes.
void ob_distribute(ob_blocker *b, ob_node *node, ob_node *block);

// panels.c: loads that a block would repeat, or make far apart, are copied once into an array of the
// thread's. Rewrites the body to read such panels, and returns what fills them for the current lanes; or NULL
// for none. `condition` gets what must hold for that.
ob_node *ob_plan_panels(ob_blocker *b, ob_node *body, ob_node **condition);
// Of a loop that counts up by one.
ob_node *ob_iterations_of(const ob_node *loop);

typedef struct ob_panel {
    ob_node *loop, *load;
    ob_variable *array;
    int side;          // by which the load differs
    ob_variable *step; // on a GPU, counts the loop's iterations within the panel
} ob_panel;

// gpu_panels.c
ob_node *ob_gpu_panel_size(const ob_blocker *b, const ob_panel *panel);
// For the current step and lane.
ob_node *ob_gpu_panel_place(const ob_blocker *b, const ob_panel *panel);
// Rewrites a loop that fills or reads a thread's own panels.
void ob_unroll_for_panel(const ob_blocker *b, ob_node *loop, ob_variable *step);
// Rewrites the loop of a crew's panels, and sets `crew_filling`. False if they aren't worth it or don't fit.
bool ob_share_panels(ob_blocker *b, const ob_panel *panels);

#endif
