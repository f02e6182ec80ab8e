"""SIKE key derivation and decapsulation, over any implementation of Fp2."""

import hashlib

from .parameters import Parameters
from .records import Record
from .running import Compiler, Field, as_written
from .sidh import Sidh, Values


def _hash(data: bytes, length: int) -> bytes:
    return hashlib.shake_256(data).digest(length)


def _xor(one: bytes, other: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(one, other, strict=True))


class Sike:
    def __init__(
        self, parameters: Parameters, field: Field, compiler: Compiler = as_written
    ) -> None:
        self.parameters, self.field = parameters, field
        self.sidh = Sidh(parameters, field, compiler)

    def _decode(self, data: bytes) -> Values:
        size = self.parameters.element_bytes
        parts = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        return self.sidh.elements([part % self.parameters.p for part in parts])

    def _encode(self, values: Values) -> bytes:
        parts = (part for value in values for part in self.field.parts(value))
        return b"".join(part.to_bytes(self.parameters.element_bytes, "little") for part in parts)

    def public_key(self, secret: int) -> bytes:
        return self._encode(self.sidh.public_key(3, secret))

    def _ephemeral(self, message: bytes, public_key: bytes) -> tuple[int, bytes]:
        digest = _hash(message + public_key, (self.parameters.twos + 7) // 8)
        secret = int.from_bytes(digest, "little") % (1 << self.parameters.twos)
        return secret, self._encode(self.sidh.public_key(2, secret))

    def _masked(self, data: bytes, party: int, secret: int, key: bytes) -> bytes:
        j = self.sidh.shared(party, secret, self._decode(key))
        return _xor(data, _hash(self._encode([j]), len(data)))

    def encapsulate(self, public_key: bytes, message: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        secret, images = self._ephemeral(message, public_key)
        ciphertext = images + self._masked(message, 2, secret, public_key)
        return ciphertext, _hash(message + ciphertext, len(message))

    def decapsulate(self, secret: int, public_key: bytes, ciphertext: bytes) -> bytes | None:
        """The shared secret, or None if encrypting again gives another ciphertext."""
        images, masked = ciphertext[: len(public_key)], ciphertext[len(public_key) :]
        message = self._masked(masked, 3, secret, images)
        if self._ephemeral(message, public_key)[1] != images:
            return None
        return _hash(message + ciphertext, len(message))


def wrong_fields(
    parameters: Parameters, field: Field, record: Record, compiler: Compiler = as_written
) -> list[str]:
    """Name those of pk, sk, ct and ss that disagree with the record's secret."""
    start, length = parameters.message_bytes, len(record.pk)
    stated = int.from_bytes(record.sk[start:-length], "little")
    secret = stated % (1 << parameters.secret_bits)
    field.phase = "key derivation"
    sike = Sike(parameters, field, compiler)
    public_key = sike.public_key(secret)
    field.phase = "decapsulation"
    shared = sike.decapsulate(secret, public_key, record.ct)
    rejected = _hash(record.sk[:start] + record.ct, start)
    checks = {
        "pk": public_key == record.pk,
        "sk": public_key == record.sk[-length:] and secret == stated,
        "ct": shared is not None,
        "ss": (shared or rejected) == record.ss,
    }
    return [name for name, right in checks.items() if not right]
