// The command. It links neither OpenMP nor CUDA, so it starts at once and never holds the GPU.
#include "cli/cli.h"

int main(int argc, char **argv) {
    return ob_cli_main(argc, argv, NULL);
}
