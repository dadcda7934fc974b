// What Offload.cmake builds to see whether the compiler can offload.
int main(void) {
    int ran = 0;
#pragma omp target map(from : ran)
    ran = 1;
    return !ran;
}
