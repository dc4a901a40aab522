"""Made-up agreements, model-written and model-labelled, for want of a corpus of real ones.

They teach that a defined term is no name, and that a company's suffix is part of its name.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from widener import Document, Entity

_OPENINGS, _CLAUSES, _ENDINGS = (
    part.strip().splitlines()
    for part in Path(__file__).with_name("clauses.txt").read_text("utf-8").split("\n\n")
)
_TERMS = {
    "party": "Borrower|Lender|Company|Bank|Agent|Guarantor|Seller|Buyer|Purchaser|Tenant|Landlord|"
    "Licensor|Licensee|Supplier|Customer|Consultant|Contractor|Executive|Employer|Trustee|Holder|"
    "Issuer|Investor|Parent|Administrative Agent|Collateral Agent|Service Provider|Corporation|"
    "Secured Party|Debtor|Pledgor|Client|Distributor|Lessee|Maker|Claimant|Respondent|Fund",
    "deed": "Loan Agreement|Credit Agreement|Security Agreement|Promissory Note|Lease|Guaranty|"
    "Master Services Agreement|Share Purchase Agreement|Employment Agreement|Deed of Trust",
    "term": "Effective Date|Maturity Date|Business Day|Event of Default|Collateral|Obligations|"
    "Confidential Information|Purchase Price|Premises|Services|Loan Documents|Prime Rate|Advance|"
    "Material Adverse Effect|Permitted Liens|Commitment|Closing|Term Loan|Accounts|Indebtedness",
    "others": "Subsidiaries|Affiliates|Board of Directors|Lenders|Parties|Governmental Authority|"
    "Responsible Officer|Required Holders|Shareholders|Indemnified Persons|Audit Committee",
    "role": "President|Chief Executive Officer|Director|Secretary|Vice President|CFO|Treasurer|"
    "General Counsel|Managing Director|Authorized Signatory|Relationship Manager",
    "form": "corporation|limited liability company|limited partnership|banking association",
    "law": "Securities Act|Uniform Commercial Code|Bankruptcy Code|Internal Revenue Code|GAAP|"
    "ERISA|Companies Act|Exchange Act|LIBOR",
    "date": "March 3, 2011|1 July 2019|the 14th day of May, 2008|December 31, 2021",
    "sum": "$250,000|USD 4,000,000|EUR 75,000|Ten Thousand Dollars ($10,000)",
    "n": "1|2.3|4|5.1|7|9.2|12",
    "number": "12|200|455|1600|3100",
    "zip": "10017|94304|60606|02110|75201",
}
_TRADES = (
    "Holdings|Capital|Technologies|Bank|Energy|Partners|Systems|Group|Financial Services|"
    "Pharmaceuticals|Trust Company|Industries|International|& Sons|Capital Management|Properties"
)
_SUFFIXES = (
    ", Inc.| Inc.|, LLC| LLC| Ltd| Ltd.| Limited| Corporation| Corp.|, L.P.| LLP| plc| GmbH| AG|"
    " S.A.| B.V.|, N.A.| Co., Ltd.| Pty Ltd| Company|"
)
_STATES = (
    "Delaware|New York|California|Texas|Nevada|Illinois|Massachusetts|Florida|Ohio|England|"
    "Ontario|Hong Kong|Singapore|Virginia|Colorado|New Jersey"
)
_BODIES = (
    "Securities and Exchange Commission|Internal Revenue Service|Federal Reserve Board|"
    "American Arbitration Association|New York Stock Exchange|International Chamber of Commerce"
)
_SLOT = re.compile(r"\{(\w+?)(\d?)(!?)\}")  # a digit tells two apart, and ! asks for capitals


def agreements(n: int, people: Sequence[str], places: Sequence[str]) -> Iterator[Document]:
    chance = random.Random(0)
    for number in range(n):
        lines = [chance.choice(_OPENINGS), *chance.sample(_CLAUSES, 3), chance.choice(_ENDINGS)]
        template = "\n\n".join(lines).replace(" | ", chance.choice(["\n\n", "\n\n", " "]))
        shouted = {kind for kind in ("ORG", "PER", "party") if chance.random() < 0.2}
        chosen: dict[tuple[str, str], str] = {}
        text, entities, at = "", [], 0
        for slot in _SLOT.finditer(template):
            kind, which, capitals = slot.groups()
            kind = chance.choice(["PER", "ORG"]) if kind == "ANY" else kind
            value = _value(kind, chance, people, places)
            value = chosen.setdefault((kind, which), value) if which else value
            value = value.upper() if capitals or kind in shouted else value
            text += template[at : slot.start()]
            if kind.isupper():
                label = {"PER": "PER", "ORG": "ORG", "BODY": "ORG"}.get(kind, "LOC")
                entities.append(Entity(len(text), len(text) + len(value), label, value))
            text += value
            at = slot.end() + (value[-1] == "." == template[slot.end() : slot.end() + 1])
        yield Document(text + template[at:], number, tuple(entities))


def _value(kind: str, chance: random.Random, people: Sequence[str], places: Sequence[str]) -> str:
    def one(choices: str) -> str:
        return chance.choice(choices.split("|"))

    surname = chance.choice(people).split()[-1]
    match kind:
        case "PER":
            first = chance.choice(people).split()[0]
            return f"{first} {one('|||A. |J. |R. ')}{surname}"
        case "ORG":
            stem = chance.choice([surname, surname, chance.choice(places)])
            return f"{stem} {one(_TRADES)}{one(_SUFFIXES)}"
        case "CITY":
            return chance.choice(places)
        case "STREET":
            return f"{surname} {one('Street|Avenue|Road|Boulevard|Drive')}"
    return one({"STATE": _STATES, "BODY": _BODIES, **_TERMS}[kind])
