"""Words that tell another language from misreadings, for the reason of a document.

They are among the commonest of their languages. Only those that a model does not know ever count.
"""

from functools import cache

from wordclf_fast._native.tables import BloomTable
from wordclf_fast.model.stages.words import small_filter

_BY_LANGUAGE = {
    "en": "the and of that with which was were have they this from would their you",
    "de": "der die das und ist nicht ein eine einer mit von zu den dem sich auf für auch wird sie "
    "im wir ich aber nach bei werden",
    "nl": "het een van dat niet zijn voor ook maar naar wordt op ik bij aan er",
    "sv": "och att är som för på inte av ett till har jag från det",
    "da nb": "og ikke til af fra med jeg ved blev ble skal",
    "is": "að við ekki sem því hann eða fyrir var um",
    "fr": "le la les des du et est une qui que dans pour pas sur au aux avec ce il elle sont été "
    "à mais nous vous de en",
    "es": "el los las del por con una para es se su más pero como sus fue",
    "pt": "os da dos das não uma com em ao foi são é na",
    "it": "di che della per non gli è nel alla sono anche delle dei più cui suo sua loro "
    "così dopo poi ogni può già quindi sul nei",
    "ca": "els amb dels és als aquest",
    "ro": "și şi în cu pe să este din fost că care",
    "pl": "się nie że jest przez od po jak ale oraz dla czy tym był",
    "cs sk": "je ve ze pro jsem jako který které byl sa aj ako sú",
    "sl sh": "ki tudi za kao koji što iz će bi su ili",
    "lt lv": "ir kad yra buvo iš į su tai un ar par uz kas arī",
    "fi": "ja ei että oli ovat myös mutta kun hän joka sekä ole tai niin kuin mukaan voi",
    "hu": "az és hogy nem egy meg volt már csak vagy",
    "tr": "bir bu için ile çok olarak daha olan gibi sonra veya kadar",
    "id ms": "yang dan dengan untuk ini itu dari dalam tidak pada akan adalah",
    "fil": "ang ng mga ay hindi ito",
    "vi": "của và là các có không được trong những một người cho với đã",
    "ru": "что это как его был было она они или только также который которые из от",
    "uk": "що це та від які який але було також її і з",
    "bg mk": "се са ще това като към че който ќе од ги го",
    "sr": "је су као који што ће",
    "ar": "في من على إلى أن التي الذي عن هذا",
    "fa ur": "از به که را این است در کے میں ہے کی اور سے",
}


@cache
def foreign_words_table() -> BloomTable:
    return small_filter(" ".join(_BY_LANGUAGE.values()).split())
