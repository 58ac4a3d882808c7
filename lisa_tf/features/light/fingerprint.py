"""FarmHash's 64-bit fingerprint, the hash of `tf.strings.to_hash_bucket_fast`.

It is written out here because its libraries need a compiler on the newest versions of Python. The
algorithm is Geoff Pike's, and is fixed for good. All arithmetic is modulo 2**64.
"""

_MASK = 2**64 - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F


def fingerprint64(text: str) -> int:
    """Returns the hash of a string's UTF-8. Each range of lengths has its own method."""
    data = text.encode()
    if len(data) <= 16:
        return _short(data)
    return _medium(data) if len(data) <= 64 else _long(data)


def _short(data: bytes) -> int:
    size = len(data)
    factor = _K2 + 2 * size
    if size >= 8:
        a, b = _word(data, 0) + _K2, _word(data, size - 8)
        return _combine(_rotate(b, 37) * factor + a, (_rotate(a, 25) + b) * factor, factor)
    if size >= 4:
        return _combine(size + (_word(data[:4], 0) << 3), _word(data[-4:], 0), factor)
    if size:
        y, z = data[0] + (data[size // 2] << 8), size + (data[-1] << 2)
        return _shift_mix(y * _K2 ^ z * _K0) * _K2 & _MASK
    return _K2


def _medium(data: bytes) -> int:
    size = len(data)
    factor = _K2 + 2 * size
    a, b = _word(data, 0) * (_K1 if size <= 32 else _K2), _word(data, 8)
    c, d = _word(data, size - 8) * factor, _word(data, size - 16) * _K2
    y = _rotate(a + b, 43) + _rotate(c, 30) + d
    z = _combine(y, a + _rotate(b + _K2, 18) + c, factor)
    if size <= 32:
        return z
    e, f = _word(data, 16) * factor, _word(data, 24)
    g, h = (y + _word(data, size - 32)) * factor, (z + _word(data, size - 24)) * factor
    return _combine(_rotate(e + f, 43) + _rotate(g, 30) + h, e + _rotate(f + a, 18) + g, factor)


def _long(data: bytes) -> int:
    """Mixes in 64 bytes at a time. The last round takes the last 64, which may overlap."""
    size, seed = len(data), 81
    x, y = seed * _K2 + _word(data, 0), seed * _K1 + 113
    z = _shift_mix(y * _K2 + 113) * _K2
    v = w = (0, 0)
    factor, weight = _K1, 1
    for start in [*range(0, size - 64, 64), None]:
        if start is None:
            start, factor, weight = size - 64, _K1 + ((z & 0xFF) << 1), 9
            first = w[0] + (size - 1) % 64
            v, w = (v[0] + first, v[1]), (v[0] + 2 * first, w[1])
        x = _rotate(x + y + v[0] + _word(data, start + 8), 37) * factor ^ w[1] * weight
        y = _rotate(y + v[1] + _word(data, start + 48), 42) * factor
        y += v[0] * weight + _word(data, start + 40)
        z = _rotate(z + w[0], 33) * factor
        v = _mix_block(data, start, v[1] * factor, x + w[0])
        w = _mix_block(data, start + 32, z + w[1], y + _word(data, start + 16))
        x, z = z, x
    u = _combine(v[0], w[0], factor) + _shift_mix(y) * _K0 + z
    return _combine(u, _combine(v[1], w[1], factor) + x, factor)


def _mix_block(data: bytes, start: int, a: int, b: int) -> tuple[int, int]:
    w, x, y, z = (_word(data, start + offset) for offset in (0, 8, 16, 24))
    b = _rotate(b + a + w + z, 21) + _rotate(a + w + x + y, 44)
    return (a + w + x + y + z) & _MASK, (b + a + w) & _MASK


def _combine(u: int, v: int, factor: int) -> int:
    return _shift_mix((v ^ _shift_mix((u ^ v) * factor)) * factor) * factor & _MASK


def _word(data: bytes, start: int) -> int:
    return int.from_bytes(data[start : start + 8], "little")


def _rotate(value: int, bits: int) -> int:
    value &= _MASK
    return (value >> bits | value << (64 - bits)) & _MASK


def _shift_mix(value: int) -> int:
    value &= _MASK
    return value ^ value >> 47
