"""English words that are also names, or parts of names."""


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


# After a capitalised word these show it to be a verb: "Will you", "Mark the date", "Hope to".
OBJECTS = words_in(
    "a all an any anyone anything everyone everything he her him his i it its me my our she some "
    "someone that the their them there these they this those to us we you your"
)

SMALL_WORDS = OBJECTS | words_in(
    "am and are as at be been but by did for from had has have how if in is not of on or s was "
    "were what when where which who why with yes"
)

# Alone, these name no one, although names hold them.
NEVER_ALONE = SMALL_WORDS | words_in(
    "al bin da dear del della den der di do dos du el ibn la las le los no oh re so st ten ter "
    "van von"
)

# What a model takes for a name by mistake: a greeting, or the word before a value.
FILLERS = words_in(
    "attn bcc bic cc dear dob email ext fax fw fwd hello hi i iban id number re ref reg ssn "
    "subject tel thanks"
)

_PEOPLE = """
    amber angel april archer art ash august autumn baker ball banks barber baron bass beach bean
    bear bell bent berry best bill bird bishop black bland blessing bliss block bloom blue blunt bob
    bolt bond bone book booth born bow branch brand brewer bridge bridges bright brook brooks brown
    buck bud bull burden burns bush butcher butler cage call can candy cannon carol carpenter carter
    case cash castle chamber chambers chance chapel charity chase cherish cherry child childs chip
    chuck church clay cliff close coffin cook cooper cotton crane crew cross crow crystal daisy dale
    dawn day dean destiny diamond don dot dove drew driver duke earl early earnest east english eve
    ever fair faith farmer fast fern field fields finch fine fish fisher flood flower flowers ford
    forest fortune foster fox frank free french friend frost fry gale garden gardener gates gay gene
    gift ginger given glass gold golden good grace grant graves gray green grey grove guest guy hall
    ham hand hardy harmony hart hawk hay hazel head heath heather hill hills holder holly honey
    honor hood hook hope horn house hunt hunter iris ivy jack jade jay jewel job joy judge just
    justice key keys kind king kit knight laden lake lamb lance land lane large last law lay lean
    liberty light lily line link lion little lock long lord loud love low lucky made major man march
    mark marks marsh marshal mason max may meadow meadows melody mercer mercy merry miles mill
    miller mills min moon moor more moss new nice nick noble noon north old one page painter park
    parks pat patience pay payment peace pearl penny pepper pierce pike pine plant pool pope poppy
    porter post potter power powers precious press price priest prince prior queen rain ray read
    ready real reed rice rich right ring river rivers rob robin rock rod rose royal ruby rush sage
    said sailor salmon salt sand sands sandy savage sell sharp shepherd shine shore short silver
    singer sky small smart snow son song south sparks spring stamp star steel sterling stern still
    stock stone storm story street strong such sue summer summers sun sunny swan sweet swift tailor
    tea tell temple tiger true trump trust turner twist victor violet wade wait walker wall walls
    want ward warden water waters way weaver weeks well wells west white wild will willow win wine
    wing winter winters wise wolf wood woods work worth young
"""
_OTHERS = """
    academy administration agency agreement air airport alliance amazon apple army assembly
    association authority bank bath bay board borrower bureau business cabinet capital center
    central centre china city claimant client club coast college commission committee community
    company congress corporation council country county court cup defence defendant defense
    democratic department district earth education energy federal finance first force foreign
    foundation fund games gap general global government group health high home hospital hotel
    institute international internet island justice labor labour league legal lender library
    market media ministry mobile museum national nations nature navy network new news next northern
    office open orange parliament party people police polish press public reading red republic
    road sales school science sea security senate service services shell society southern square
    state states station subway supreme support target team time times total town trade treasury
    tribunal trust turkey union united university valley visa war web western windows word world
"""

ORDINARY = NEVER_ALONE | words_in(_PEOPLE) | words_in(_OTHERS)
