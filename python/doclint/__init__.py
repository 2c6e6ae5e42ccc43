"""doclint is a native executable. This package only makes `python -m doclint` run it."""
