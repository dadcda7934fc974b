// The kinds of limit that a machine sets to a case's speed. Backends measure them, and results record them.
#ifndef OB_HOST_CEILING_H
#define OB_HOST_CEILING_H

typedef enum ob_ceiling_kind {
    // Bytes a second, read and written ones both counted, over a working set of a given size. That size
    // decides which cache, if any, holds the data.
    OB_READ_BANDWIDTH,
    OB_COPY_BANDWIDTH,
    OB_TRIAD_BANDWIDTH,
    OB_UPDATE_BANDWIDTH, // each word is read, and written back to the same address

    // Operations a second. A multiply-add counts two.
    OB_FLOAT32_RATE,
    OB_FLOAT64_RATE,

    // Seconds each.
    OB_LAUNCH_TIME,        // an empty kernel or parallel region, and the wait for it
    OB_QUEUED_LAUNCH_TIME, // one of many in a row, with one wait after the last
    OB_BARRIER_TIME,       // among a CPU backend's threads, or among the teams of a resident kernel

    // Bytes a second between host and GPU.
    OB_LINK_IN, // these three use pinned memory
    OB_LINK_OUT,
    OB_LINK_BOTH, // in and out at once, added up
    OB_DIRECT_IN, // these four use pageable memory
    OB_DIRECT_OUT,
    OB_STAGED_IN,
    OB_STAGED_OUT,
    OB_PIN_RATE, // allocating pinned memory

    OB_CEILING_KINDS,
} ob_ceiling_kind;

// A ceiling of the link is measured with a copy of at most this size.
enum { OB_LARGEST_COPY_BYTES = 64 << 20 };

#endif
