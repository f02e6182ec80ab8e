"""Compute known answers on integers, with the seeds and the randomness of NIST's generator."""

from collections.abc import Iterator

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ..model.formulas.integers import IntegerField
from .parameters import Parameters
from .protocol import Sike
from .records import Record

_KEY_BYTES = 32
_BLOCK_BYTES = 16
_SEED_BYTES = _KEY_BYTES + _BLOCK_BYTES


class _Generator:
    """CTR_DRBG of NIST SP 800-90A, with AES-256 and no derivation function."""

    def __init__(self, seed: bytes) -> None:
        self._key = bytes(_KEY_BYTES)
        self._counter = 0
        self._update(seed)

    def _encrypted(self, data: bytes) -> bytes:
        start = (self._counter + 1) % (1 << 8 * _BLOCK_BYTES)
        self._counter += -(-len(data) // _BLOCK_BYTES)
        cipher = Cipher(algorithms.AES(self._key), modes.CTR(start.to_bytes(_BLOCK_BYTES)))
        return cipher.encryptor().update(data)

    def _update(self, data: bytes) -> None:
        state = self._encrypted(data)
        self._key = state[:_KEY_BYTES]
        self._counter = int.from_bytes(state[_KEY_BYTES:])

    def take(self, length: int) -> bytes:
        data = self._encrypted(bytes(length))
        self._update(bytes(_SEED_BYTES))
        return data


def _record(sike: Sike, count: int, seed: bytes) -> Record:
    parameters = sike.parameters
    generator = _Generator(seed)
    rejection_key = generator.take(parameters.message_bytes)
    drawn = int.from_bytes(generator.take(parameters.secret_bytes), "little")
    secret = drawn % (1 << parameters.secret_bits)
    pk = sike.public_key(secret)
    sk = rejection_key + secret.to_bytes(parameters.secret_bytes, "little") + pk
    ct, ss = sike.encapsulate(pk, generator.take(parameters.message_bytes))
    return Record(count, pk, sk, ct, ss, seed)


def known_answers(parameters: Parameters, records: int) -> Iterator[Record]:
    sike = Sike(parameters, IntegerField(parameters.p))
    seeds = _Generator(bytes(range(_SEED_BYTES)))
    for count in range(records):
        yield _record(sike, count, seeds.take(_SEED_BYTES))
