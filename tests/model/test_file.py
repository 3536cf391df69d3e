import json
import os
import pickle
import signal

import pytest
from conftest import DATA, run_python, windows_only
from fuzz import model_file, model_pieces, sealed
from processes import posix_only
from strings import varied

import wordclf_fast as wf
from wordclf_fast.model.frame import write_atomically


def test_saving_and_pickling_keep_every_answer(model, tmp_path):
    clf, words = model
    strings = varied(words, 1000, 1)
    clf.save(tmp_path / "model")
    for copy in wf.load(tmp_path / "model"), pickle.loads(pickle.dumps(clf)):
        assert copy.model == clf.model
        assert copy.probability(strings).tolist() == clf.probability(strings).tolist()
        assert copy.classify(strings).tolist() == clf.classify(strings).tolist()


def test_any_changed_byte_or_lost_end_is_noticed():
    data = wf.train(["cat", "dog"]).to_bytes()
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]:
            with pytest.raises(wf.ModelError, match="damaged"):
                wf.Classifier.from_bytes(damaged)


def test_a_header_with_a_lone_surrogate_is_damaged():
    header, small, large = model_pieces()[0]
    with pytest.raises(wf.ModelError, match="surrogates"):
        wf.Classifier.from_bytes(
            model_file(
                header.replace(b'"language":{', rb'"language":{"scripts":"\ud800",', 1),
                small,
                large,
            )
        )


def edited(change):
    header, small, large = model_pieces()[0]
    change(stages := json.loads(header))
    return wf.Classifier.from_bytes(model_file(json.dumps(stages).encode(), small, large))


def test_a_missing_optional_field_takes_its_default():
    clf = edited(lambda stages: stages.update(recipe={"beam": 7}))
    assert clf.recipe == wf.Recipe(beam=7)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stages: stages.update(grammar={}), "stage named 'grammar'.*newer"),
        (lambda stages: stages["bloom"].update(salt=1), "field named 'salt' in its bloom.*newer"),
        (lambda stages: stages["bloom"].pop("block_words"), "bloom stage lacks block_words"),
    ],
)
def test_an_unknown_or_lacking_stage_or_field_is_named(change, message):
    with pytest.raises(wf.ModelError, match=message):
        edited(change)


def test_a_junk_stage_names_its_feature_set():
    junk = {"below": 0.0, "script": "LATIN", "weights": [0], "features": "ngrams-99"}
    with pytest.raises(wf.ModelError, match=r"junk features named 'ngrams-99'.*newer"):
        edited(lambda stages: stages.update(junk=junk))
    assert wf.load(DATA / "stored" / "v2-adapted.wclf").model.junk.features == "ngrams-1"


def test_a_newer_or_missing_file_is_named(en64, tmp_path):
    data = en64.to_bytes()
    (tmp_path / "new").write_bytes(sealed(data[:8] + b"\3\0\0\0" + data[12:-8]))
    with pytest.raises(wf.ModelError, match=r"new: .*version 3.*newer"):
        wf.load(tmp_path / "new")
    with pytest.raises(FileNotFoundError, match="en and en-64k"):
        wf.load("english")


@posix_only
@pytest.mark.parametrize("saver", ["wf.load()", "wf.StreamLearner(wf.load('en-64k'), 1 << 20)"])
@pytest.mark.parametrize("killed", [False, True], ids=["disk full", "killed"])
def test_a_failed_save_leaves_the_old_file(tmp_path, saver, killed):
    (tmp_path / "file").write_bytes(b"old")
    done = run_python(
        "import resource, signal, sys, wordclf_fast as wf\n"
        f"saver = {saver}\n"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if killed else 'SIG_IGN'})\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))\n"
        "saver.save(sys.argv[1])",
        tmp_path / "file",
    )
    assert done.returncode == (-signal.SIGXFSZ if killed else 1)
    assert (tmp_path / "file").read_bytes() == b"old"
    assert killed or os.listdir(tmp_path) == ["file"]


@windows_only
@pytest.mark.parametrize("mode", [0o666, 0o444], ids=["open", "read-only"])
def test_a_file_that_cannot_be_replaced_stays_whole(en64, tmp_path, mode):
    file = tmp_path / "file"
    file.write_bytes(b"old")
    file.chmod(mode)
    with file.open("rb") as reader:
        with pytest.raises(PermissionError) as raised:
            en64.save(file)
        assert reader.read() == b"old"
    assert raised.value.filename == str(file)
    assert os.listdir(tmp_path) == ["file"]


def test_a_save_that_is_interrupted_leaves_the_old_file(tmp_path):
    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    write_atomically(tmp_path / "file", [b"older"])
    write_atomically(tmp_path / "file", [b"old\n"])
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "file", pieces())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old\n"]


@posix_only
def test_saving_keeps_links_and_permissions(en64, tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    en64.save(tmp_path / "link")
    assert (tmp_path / "file").read_bytes() == en64.to_bytes()
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600
