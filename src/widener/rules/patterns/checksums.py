"""Check digits. Each function takes a value in capitals, without spaces or punctuation."""

from string import ascii_uppercase

# Each country and the length of its IBANs. A test holds them to schwifty, which takes 30 MB.
_IBAN_LENGTHS = """
AD24 AE23 AL28 AO25 AT20 AX18 AZ28 BA20 BE16 BF28 BG22 BH22 BI27 BJ28 BL27 BR29 BY28 CF27 CG27 CH21
CI28 CM27 CR22 CV25 CY28 CZ24 DE22 DJ27 DK18 DO28 DZ26 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GA27 GB22
GE22 GF27 GG22 GI23 GL18 GP27 GQ27 GR27 GT28 GW25 HN28 HR21 HU28 IE22 IL23 IM22 IQ23 IR26 IS26 IT27
JE22 JO30 KM27 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MA28 MC27 MD24 ME22 MF27 MG27 MK19 ML28
MN20 MQ27 MR27 MT31 MU30 MZ25 NC27 NE28 NI28 NL18 NO15 OM23 PF27 PK24 PL28 PM27 PS29 PT25 QA29 RE27
RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SN28 SO23 ST25 SV28 TD27 TF27 TG28 TL23 TN24 TR26
UA29 VA22 VG24 WF27 XK20 YE30 YT27
"""


def luhn(number: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in number[-2::-2])
    return (doubled + sum(map(int, number[::-2]))) % 10 == 0


def iban(value: str) -> bool:
    if f"{value[:2]}{len(value)}" not in _IBAN_LENGTHS.split():
        return False
    number = int("".join(str(int(one, 36)) for one in value[4:] + value[:2]))
    return f"{98 - number * 100 % 97:02}" == value[2:4]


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
