"""The C++ oracle: the metrics, worked out again from the syntax trees that libclang gives."""
