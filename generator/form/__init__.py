"""The field form: a function's graph over Fp and the field's own Fp2, with double-width values.

Every back end starts from it. The passes, in order:

1. `outlining` says which functions get code of their own, and `tower_calls` which products do.
2. `rewriting` inlines the others. On the way it flattens each tower by a method of
   `algebra.extensions`, with one reduction for each coefficient, and `terms` shares and simplifies
   what comes out. `wiring` joins the steps that invert bits and put them together.
3. For words, `merging` joins neighbouring steps that one kernel can do.
4. `bounds` gives each value a bound, and keeps only the corrections that the bounds need.
5. `ordering` puts the steps in waves of independent products.
6. `inlining` picks the hottest forms, and in those `fusing` makes blocks of the waves.

`arithmetic/calls` then gives each value a place, `arithmetic/lanes` packs lanes, and `accelerator`
schedules microcode.
"""
