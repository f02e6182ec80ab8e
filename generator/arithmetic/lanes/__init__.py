"""Numbers as limbs in the lanes of vectors.

A vector holds `group` consecutive limbs of each of `elements` numbers. The products, the reduction
and the carries here serve any such packing, on any of the `units`. `elements` builds a field's
kernels from them, and `stages` a whole formula.
"""
