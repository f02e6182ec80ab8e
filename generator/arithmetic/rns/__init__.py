"""Elements in a residue number system, with a vector or a few for each of two bases.

A product takes four multiplies and no carry or shuffle. Only a reduction is quadratic, so this wins
where many products share one, as in a tower.

1. `bases` picks the moduli.
2. `storing` rewrites a field form so that each stored value is one of the `sums` of products.
3. `levels` groups the sums that are ready at one time into stages.
4. `placing` gives values their places, and `contracts` states what each kernel does.
5. `kernels` writes those kernels, with `products` and `reduction`.
"""
