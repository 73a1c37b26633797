"""The controllers, by subject. A handler only translates: it holds no rule and no Redis key.

A handler's name is its operation id, and its docstring its summary and description. Two options of
Drey's own go into the document: `problems`, the codes that it adds to those which follow from its
path, guard and body, and `links`, the operations that its answer leads to.
"""
