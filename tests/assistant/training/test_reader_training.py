from datetime import date

import pytest
from safetensors.torch import load_file

from assistant.evaluation.benchmarks.benchmark import Case, Source
from assistant.reader import Details, Exhibit
from assistant.readers.choice import choose, trained_weights
from assistant.readers.networks.features import Features
from assistant.readers.networks.trained import NETWORKS
from assistant.training import readers
from assistant.training.album_questions import generate
from assistant.training.loop import save_weights
from assistant.training.reader_data import Splits, read_splits
from pretrained.errors import LookbackError
from tests import downloads
from tests.colour_models import COLOURS, colour_toolbox, picture


@pytest.fixture
def toolbox(tmp_path):
    return colour_toolbox(tmp_path / "cache")


@pytest.fixture
def train(tmp_path, toolbox, monkeypatch):
    """On questions that are all alike, so that only the image tells the answer."""
    monkeypatch.setattr(readers, "BATCH", 6)
    for colour in COLOURS:
        downloads.paint(tmp_path / f"{colour}.png", colour)

    def train(name, options=tuple(COLOURS), ablation="", on_progress=lambda line: None):
        cases = [
            Case(str(number), "what", "what colour", colour, options, (Source(tmp_path / f"{colour}.png"),), colour)
            for number, colour in enumerate(COLOURS * 24)
        ]
        splits = Splits(cases, cases[:3], cases[:30])
        return readers.train(name, splits, Features(toolbox), trained_weights(tmp_path, name), on_progress, ablation)

    return train


@pytest.mark.parametrize("name", NETWORKS)
def test_each_learns_to_rate_options_by_the_image_and_shows_where_it_looked(name, train, toolbox, tmp_path):
    assert train(name)["test accuracy"] == 100

    guesses = choose(name, toolbox, tmp_path).reader.score("what colour", [Exhibit(picture("blue"))], COLOURS)
    best = max(guesses, key=lambda guess: guess.score)
    assert best.answer == "blue"
    assert len(best.clues[0].boxes) == (0 if name == "fvta" else 3)


@pytest.mark.parametrize("name", NETWORKS)
def test_each_learns_to_choose_from_its_vocabulary(name, train, toolbox, tmp_path):
    assert train(name, options=None)["test accuracy"] == 100
    assert (
        choose(name, toolbox, tmp_path).reader.propose("what colour", [Exhibit(picture("green"))])[0].answer == "green"
    )


@pytest.mark.parametrize("control", readers.CONTROLS)
def test_the_controls_cannot_learn_it(train, control):
    assert train("abc-cnn", ablation=control)["test accuracy"] < 60


def test_a_killed_run_resumes_to_the_same_weights(train, tmp_path):
    def kill(line):
        if line.startswith("Epoch 1"):
            raise KeyboardInterrupt

    train("abc-cnn")
    whole, heard = load_file(trained_weights(tmp_path, "abc-cnn")), []
    with pytest.raises(KeyboardInterrupt):
        train("abc-cnn", on_progress=kill)
    train("abc-cnn", on_progress=heard.append)

    assert "Going on after epoch 1" in heard and not heard[-1].startswith(f"Epoch {readers.EPOCHS}")
    assert all(value.equal(whole[key]) for key, value in load_file(trained_weights(tmp_path, "abc-cnn")).items())


def test_an_untrained_reader_gets_its_command_and_a_wrong_ablation_the_list(train, toolbox, tmp_path):
    with pytest.raises(LookbackError, match="lookback train msgn DIR"):
        choose("msgn", toolbox, tmp_path)
    with pytest.raises(LookbackError, match="no-time"):
        train("fvta", ablation="grid")


def test_weights_of_another_version_get_the_command_to_train_again(toolbox, tmp_path):
    earlier = NETWORKS["fvta"](1)
    del earlier.by_photo
    save_weights(earlier, trained_weights(tmp_path, "fvta"), {"network": "fvta", "ablation": "", "answers": '["a"]'})

    with pytest.raises(LookbackError, match="Train it again with “lookback train fvta DIR”"):
        choose("fvta", toolbox, tmp_path)


def test_each_official_layout_is_recognised(tmp_path):
    downloads.vqa(tmp_path / "vqa", "train")
    folders = [
        downloads.vqa(tmp_path / "vqa"),
        downloads.cocoqa(tmp_path / "cocoqa"),
        downloads.telling(tmp_path / "7"),
    ]
    downloads.edit(folders[2] / "dataset_v7w_telling.json", lambda data: data["images"][0].update(split="val"))

    sizes = [[len(cases) for cases in vars(read_splits(folder)).values()] for folder in folders]

    assert sizes == [[2, 2, 0], [1, 1, 2], [12, 2, 10]]
    with pytest.raises(LookbackError, match="no download"):
        read_splits(tmp_path / "vqa" / "images")


def test_questions_are_made_from_the_albums_of_users_outside_val_and_test(tmp_path):
    def more_albums(albums):
        for album in albums:
            album["flickr_user_id"] = "someone"
        albums += [
            albums[0] | {"album_id": day, "album_when": f"on May {day} 20{day}", "flickr_user_id": user}
            for user, days in (("other", range(10, 15)), ("validating", range(15, 20)))
            for day in days
        ]

    downloads.edit(downloads.memexqa(tmp_path) / "album_info.json", more_albums)
    downloads.edit(tmp_path / "qas.json", lambda questions: questions[-1].update(flickr_user_id="validating"))

    made = read_splits(tmp_path).train

    assert {case.group for case in made} == {"other"}
    for case in (case for case in made if case.type == "when"):
        assert len(set(case.options)) == 4
        assert all(case.sources[at].details.date.endswith(case.answer[-4:]) for at in case.evidence)


@pytest.fixture(scope="module")
def made():
    """From four users with five albums each, one a year. Some things are in several albums."""
    things = ["lion", "cake", "boat", "horse", "guitar", "bridge", "tent"]
    names = ["Aldo", "Leona", "Ingrid", "Pascal", "Sylvester"]

    def album(number):
        title, when = f"{['Spring', 'Summer', 'Autumn', 'Winter', 'Harvest'][number]} trip", f"on May 04 200{number}"
        photos = [
            Details(title, "", when, f"Town{number}, UK", f"{name} smiling", f"we watched the huge {thing}")
            for thing, name in zip(things[number : number + 3], (names * 2)[number:], strict=False)
        ]
        return [Source(None, tuple(filter(None, each)), day=date(2000 + number, 5, 4), details=each) for each in photos]

    return generate([(user, album(number)) for user in "abcd" for number in range(5)])


def test_made_questions_are_varied_and_have_one_right_option_of_four(made):
    assert {case.type for case in made} >= {"when", "where", "event", "what", "who", "after", "before", "count"}
    for case in made:
        assert len(set(case.options)) == 4 and sum(map(case.accepts, case.options)) == 1
        assert case.evidence


def test_made_questions_of_order_and_count_have_true_answers(made):
    for case in made:
        titles = list(dict.fromkeys(source.details.album for source in case.sources))
        topic = case.question.rstrip("?").split()
        if case.type in ("after", "before"):
            anchor = titles[titles.index(case.answer) + (-1 if case.type == "after" else 1)]
            assert anchor.lower().split() == topic[-2:]
        if case.type == "count":
            showing = {each.day for each in case.sources if each.details.caption.endswith(topic[-1])}
            assert case.answer == str(len(showing))


def test_made_questions_cannot_all_be_answered_by_finding_a_quotation(made):
    def held(option, sources):
        return any(option.lower() in text for source in sources for text in source.texts)

    asked = [(case, set(case.options) - {case.answer}) for case in made if case.type == "what"]

    assert any(held(option, case.sources) for case, wrong in asked for option in wrong)
    assert not any(held(option, [case.sources[min(case.evidence)]]) for case, wrong in asked for option in wrong)
    assert any(not case.sources[min(case.evidence)].details.caption for case in made)
