"""Programs: a subset of Python that states whole algorithms. docs/programs.md has the language.

`interpreter.py` reads a text literally. On integers it gives the results, and on unknown arguments
a graph, which `evaluation.py` gives a meaning in any ring.
"""
