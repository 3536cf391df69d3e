"""Languages with no list, whose text has enough of a ready language's words to pass for it.

Each gets a column of its own: its neighbour's list, with the commonest words in which the two
differ. No model serves that column, so a text that it wins is "und".
"""

from __future__ import annotations

from typing import NamedTuple

OWN_ZIPF = 6.0
"""Once in a thousand words, as is usual for pronouns, prepositions and the forms of "to be"."""


class Relative(NamedTuple):
    """A model wrote the lists for the project."""

    neighbour: str
    own: str  # common words of its own, most of which the neighbour seldom uses
    lacking: str  # the neighbour's common words that it does not use


RELATIVES = {
    "af": Relative(  # Afrikaans
        "nl",
        "nie vir sy hy ek jy hulle julle my baie sal wees gesê sê oor deur uit hierdie daardie "
        "soos moet gaan kry nog net ná teen tussen sonder slegs reeds waar hoekom asseblief word "
        "die wat kon sou sodat tydens volgens mense jaar nuwe twee groot almal iets self gebruik "
        "maak tyd bly kyk ook by ag skryf",
        "niet een de zijn voor ik hij zij ze we wij jij je heeft hebben wordt worden werd werden "
        "naar door over bij zal zou deze er zich zo mijn hun kunnen moeten tegen zonder nu wel "
        "gaat komt tijd nieuwe mensen als zoals heel veel",
    ),
    "nn": Relative(  # Nynorsk
        "nb",
        "ikkje eg ein eit dei ho kva kvar korleis kvifor frå vart vere vera vore berre noko nokon "
        "nokre mykje meir fleire seier kjem gjer gjere gjera sjølv hjå òg saman deira hennar "
        "desse vert blei fekk gjekk heile sidan difor utan enno kvart sjå",
        "ikke jeg en et hun hva hvor hvordan hvorfor fra ble være vært bare noe noen mye mer flere "
        "sier kommer gjør gjøre selv sammen deres hennes disse fikk gikk hele siden uten hver se "
        "dem ham",
    ),
    "fo": Relative(  # Faroese
        "is",
        "ikki eg tað hetta hesin hesa hesum teir tey tær tú tí ið eisini nógv ella millum uttan "
        "sum hava hevur hevði verða verður vóru kann skal eitt ein onnur ímóti aftur nakað "
        "soleiðis tá bert meira sigur fyri aftaná hvussu",
        "ekki ég það þetta þessi þessu þeir þau þær þú því sem eða einnig mjög hafa hefur hafði "
        "voru getur fyrir eftir þegar þar þá þess að hún mér",
    ),
    "gl-es": Relative(  # Galician, which has two neighbours
        "es",
        "o os as do da dos das na nas ao aos á ás é e unha unhas non xa coa co cun cunha dun dunha "
        "nun nunha polo pola polos polas pero máis tamén cando onde foi ten teñen hai súa seu seus "
        "súas moi ata despois isto iso ou pode poden facer hoxe sen",
        "el la los las del al y una unas ya con más también cuando donde fue tiene tienen hay su "
        "sus muy hasta después esto eso puede pueden hacer hoy sin es lo",
    ),
    "gl-pt": Relative(
        "pt",
        "á ás un unha unhas non xa en con coa co cun cunha dun dunha nun nunha polo pola polos "
        "polas pero máis tamén cando son ten teñen hai súa súas moi ata despois iso poden facer "
        "hoxe sen",
        "à às um uma não já em com num numa pelo pela pelos pelas mas mais também quando são tem "
        "têm há sua suas muito até depois isso podem fazer hoje sem",
    ),
    "ast": Relative(  # Asturian
        "es",
        "ye yera nun pa nel na nos nes les pol pola polos col cola colos tamién cuando onde foi "
        "tien tienen hai so sos mui fasta dempués esti esi pue puen facer güei ensin dende "
        "otru otres toles tolos too dalgún namái entós",
        "es era no para las también donde fue tiene hay su sus muy hasta después este ese puede "
        "pueden hacer hoy sin desde otro otras todo todas",
    ),
    "an": Relative(  # Aragonese
        "es",
        "o os as ye yera yeran ta enta tamién quan an estió tien bi suya suyo suyos suyas muit "
        "muito dica dimpués iste ista istos istas ixe ixa puet pueden fer hue sinse dende atro "
        "atra atros tot totz bel bella anyo anyos",
        "el la los las del al es era para también cuando donde fue tiene hay su sus muy hasta "
        "después este esta estos estas ese esa puede hacer hoy desde otro otra todo año años",
    ),
    "oc": Relative(  # Occitan
        "ca",
        "lo los las e es dins pas sus lor lors mas tanben quand ont foguèt èra èsser aquò aquel "
        "aquela aqueste aquesta fòrça mai pòt pòdon far uèi sens dempuèi après totes tota "
        "son sa sas una que del dels",
        "el els les i és no seu seva seus seves però també quan on va ser això aquest aquell molt "
        "més pot poden fer avui sense des després tots",
    ),
    "crh": Relative(  # Crimean Tatar
        "tr",
        "içün edi degil yoq çoq qadar soñ bar em onıñ olğan ola olıp kibi lâkin amma bir de "
        "olaraq ep endi daa öz eki yañı kerek episi bile olsun qırım ise men",
        "için idi değil yok çok kadar sonra var hem onun olan olup gibi ama olarak hep artık daha "
        "kendi iki yeni gerek ben",
    ),
}
