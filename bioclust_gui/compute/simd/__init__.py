"""Processor instructions that numba has no words for: vectors, bit counts and atomic updates.

They are written in LLVM's portable form, so it builds each from whatever the processor has.
An index counts the elements of a C-ordered array as if it were flat, and is not checked.
"""
