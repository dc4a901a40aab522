"""What a given name suggests: whether Mr or Mrs goes with it, and what it is short for.

Faker's lists group no better and take 22 MB. The `nicknames` package has John as short for Ian, and
Mary for Maureen, which would make two people one.
"""

_MEN = """aaron abdul abdullah abraham adam adrian ahmad ahmed alan albert alberto alejandro
alexander alfred ali amir amit anders andreas andrew andy anthony anton antonio arjun arnold arthur
barry ben benjamin bernard bill bob bobby boris brandon brian bruce bruno bryan carl carlos charles
christian christopher colin craig dan daniel darren dave david dean dennis derek diego dmitri
dominic donald douglas duncan dylan edgar edmund eduardo edward edwin emil eric erik ernest ethan
eugene felix fernando francesco francis francisco frank franz fred frederick gabriel gareth gary
gavin geoffrey george gerald giovanni giuseppe gordon graham greg gregory hans harold harry hassan
henri henry herbert hiroshi howard hugh hugo hussein ian ibrahim igor isaac ivan jack jacob jacques
james jason javier jeff jeffrey jeremy jim joao joe johan johann john jonas jonathan jorge jose
joseph juan julian justin karl keith kenneth kevin klaus kyle larry lars lawrence leo leon leonard
lewis liam louis lucas luis luke malcolm manuel marco marcus mario mark martin mateo matt matthew
michael miguel mike mohamed mohammed muhammad nathan neil nicholas nick nigel noah norman oliver
omar oscar otto owen pablo paolo patrick paul pedro peter philip pierre piotr rafael rahul raj
rajesh ralph raymond ricardo richard robert roberto roger ronald roy rufus russell ryan samuel
scott sean sebastian sergei simon stanley stefan stephen steve steven stuart sven theodore thomas
tim timothy tobias tom tomas tony trevor victor vincent vladimir walter wayne will william wolfgang
yusuf zachary
abdulla akira attila baba ezra hamza ilya isa joshua juha mustafa musa pekka reza yahya zakaria"""
_WOMEN = """abigail agnes alice alison amber amy ann anne annette annie astrid beatrice beth betty
bridget carmen carol caroline carolyn catherine charlotte chloe christine claire clare colleen daisy
dawn deborah denise diane dolores doris dorothy edith eileen elaine eleanor elisabeth elizabeth
ellen emily esther ethel eve faith florence frances gertrude gillian grace gwen hannah harriet hazel
heather heidi helen holly hope ines ingrid irene iris isabel isabelle jacqueline jane janet janice
jennifer jenny jill joan joanne josephine joyce judith judy julie june karen karin kate katherine
kathleen kathryn katie keiko kimberly kirsten lauren leah lily lisbeth liz lois louise lucy lynn
mabel madeleine maggie margaret marie marilyn mariam mary maryam maureen megan melanie michelle
mildred miriam molly monique nancy naomi natalie nicole pauline peggy penelope phoebe phyllis rachel
renee rose rosemary ruby ruth sally sarah sharon shirley sophie stephanie sue susan suzanne sylvie
tiffany tracy valerie vivien wendy winnie yoko yvonne zainab zoe
aisha amanda angela anna barbara brenda christina clara cynthia diana donna elena emma eva fatima
fiona jessica julia laura linda lisa maria marta martha melissa monica olivia pamela patricia paula
rebecca rosa samantha sandra sara sophia teresa theresa victoria virginia"""
_EITHER = "andrea dana ira jona krishna luca mika misha nicola nikita nikola sasha"
GENDERS = {
    name: gender
    for gender, names in (("m", _MEN), ("f", _WOMEN), ("", _EITHER))
    for name in names.split()
}

_SHORT = """abigail abby; albert bert; alexander alex sasha; alexandra alex sasha; alfred alf alfie;
andrew andy drew; anthony tony; barbara barb; benjamin ben benny; caroline carrie;
catherine cathy kate katie kitty; charles charlie chuck; christine chris; christopher chris kit;
daniel dan danny; david dave davy; deborah deb debbie; donald don; dorothy dolly dot;
douglas doug; edward ed eddie ned ted; elizabeth bess beth betsy betty eliza liz lizzie lizzy;
frederick fred freddie; geoffrey geoff; gregory greg; jacob jake; james jamie jim jimmy;
jeffrey jeff; jennifer jen jenny; jessica jess; john johnny; jonathan jon; joseph joe joey;
joshua josh; katherine kate kathy katie kitty; kenneth ken kenny; lawrence larry; leonard len;
margaret maggie meg peggy; matthew matt; michael mick mike; nicholas nick; oliver ollie;
pamela pam; patricia pat trish; patrick paddy pat; peter pete; philip phil; raymond ray;
rebecca becky; richard dick rich rick; robert bob bobby rob robbie; ronald ron; samantha sam;
samuel sam sammy; stephen steve stevie; steven steve stevie; susan sue susie; theodore ted theo;
thomas tom tommy; timothy tim; victoria vicky; william bill billy will willie; zachary zach"""
FULL_FORMS: dict[str, list[str]] = {}
for _full, *_shorts in map(str.split, _SHORT.split(";")):
    for _short in _shorts:
        FULL_FORMS.setdefault(_short, []).append(_full)


_WOMENS_ENDINGS = ("a", "beth", "een", "elle", "ette", "lyn", "rine", "line")


def is_first_name(word: str) -> bool:
    """Whether it is one of the commonest. Most first names are not."""
    return word.lower() in GENDERS or word.lower() in FULL_FORMS


def likely_gender(name: str) -> str:
    """m, f, or nothing. In most languages, a name that ends in -a is a woman's."""
    return GENDERS.get(name, "f" if len(name) > 2 and name.endswith(_WOMENS_ENDINGS) else "")
