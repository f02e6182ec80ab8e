"""A formula in lanes. A vector holds one limb of each of the products of a level."""
