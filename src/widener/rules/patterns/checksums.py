"""Check digits. Each function takes a value in capitals, without spaces or punctuation."""

from string import ascii_uppercase


def luhn(number: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in number[-2::-2])
    return (doubled + sum(map(int, number[::-2]))) % 10 == 0


def _weighted(number: str, weights: range | list[int]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(number, weights, strict=False))


def spanish(value: str) -> bool:
    number = value[:-1].translate(str.maketrans("XYZ", "012"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number) % 23] == value[-1]


def italian(value: str) -> bool:
    odd = "BAKPLCQDREVOSFTGUHMINJWZYX"  # in the order of what they are worth at an odd place
    letters = [ascii_uppercase[int(one)] if one.isdigit() else one for one in value[:-1]]
    total = sum(map(odd.index, letters[::2])) + sum(map(ascii_uppercase.index, letters[1::2]))
    return ascii_uppercase[total % 26] == value[-1]


def finnish(value: str) -> bool:
    return "0123456789ABCDEFHJKLMNPRSTUVWXY"[int(value[:6] + value[-4:-1]) % 31] == value[-1]


def french(value: str) -> bool:
    number = value[:-2].replace("2A", "19").replace("2B", "18")  # Corsica
    return 97 - int(number) % 97 == int(value[-2:])


def brazilian(value: str) -> bool:
    return all(
        _weighted(value, range(n + 1, 1, -1)) * 10 % 11 % 10 == int(value[n]) for n in (9, 10)
    )


def chinese(value: str) -> bool:
    return "10X98765432"[_weighted(value, [2**i for i in range(17, 0, -1)]) % 11] == value[-1]


def verhoeff(number: str) -> bool:
    """The digits, each permuted once more than the last, multiply to nothing in the group D5."""
    product = 0
    for place, digit in enumerate(map(int, reversed(number))):
        for _ in range(place % 8):
            digit = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)[digit]
        turn = (product + digit if product < 5 else product - digit) % 5
        product = turn + 5 * ((product < 5) != (digit < 5))
    return product == 0
