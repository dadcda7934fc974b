#error "a folder that defines no variants must not be compiled"
