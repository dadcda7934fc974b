// Limits that a container or batch system sets through control groups, version 1 or 2.
#ifndef OB_HOST_CGROUP_H
#define OB_HOST_CGROUP_H

// The tightest limit on this process's group and those above it; infinity without one.
// `root` is "" for the running system, or a folder that stands in for / with its proc and sys.
double ob_cgroup_cpus(const char *root);
double ob_cgroup_free_bytes(const char *root);

// The number after `key` at the start of one of the file's lines; NaN if there is none.
double ob_keyed_number(const char *path, const char *key);

#endif
