import pytest

import wordclf_fast as wf

pytest.importorskip("wordfreq")


def test_an_undetermined_document_is_in_another_language_only_if_it_is_readable():
    scan = wf.Multilingual(["en", "es"]).scan(
        [
            "The children walked to the river early in the morning.",
            "I bambini sono andati al fiume la mattina presto, e sono tornati soltanto la sera.",
            "xkqz vbwp qwrtz jjkl sdfg hjkk",
            "12 34",
        ]
    )
    assert scan.language.tolist() == ["en", "und", "und", "und"]
    assert wf.Reason.names(scan.reason).tolist() == [
        "NONE",
        "OTHER_LANGUAGE",
        "GIBBERISH",
        "NO_TEXT",
    ]
