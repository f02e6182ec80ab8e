"""The kernels of a field whose elements are limbs in memory: signed ones, or unsigned ones."""
