"""The kernels that exist only on words, by the names of their operations."""

from collections.abc import Callable

from . import bits, divsteps, long

_WRITERS: tuple[Callable[..., None], ...] = (
    *(divsteps.divsteps, divsteps.jacobi_steps, divsteps.transform, divsteps.transform_cofactor),
    *(divsteps.lift, divsteps.settle, divsteps.add_turns),
    *(long.add_product, long.divide, long.add_and_divide, long.copy_digits, long.add_digits),
    *(bits.bit_at, bits.bits_at, bits.lookup),
)
# Each takes the arithmetic, and then the shape of its operation.
SHAPED_KERNELS = {each.__name__: each for each in _WRITERS}
