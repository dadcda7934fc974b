// Clang's CUDA wrapper includes this, and nothing here uses it.
