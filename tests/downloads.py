"""Tiny benchmark downloads in the official layouts."""

import json

from PIL import Image

from tests.colour_models import COLOURS

TELLING_TYPES = ["what", "where", "when", "who", "why", "how"]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def edit(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    write(path, content)


def paint(path, colour, size=16):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (size, size), colour).save(path)


def telling(folder):
    """Six test and six train images, with two questions each. The pixels point away from the second's answer."""
    images = []
    for number in range(12):
        colour, name = COLOURS[number % 3], f"v7w_{number}.jpg"
        paint(folder / "images" / name, colour, 16 + number)
        others = [f"{other.title()}." for other in COLOURS if other != colour]
        easy = {"question": "What colour?", "answer": f"{colour.title()}.", "multiple_choices": [*others, "Pink."]}
        hard = {
            "question": "When was <b>this</b>?",
            "answer": "Daytime.",
            "multiple_choices": [f"A {colour} dawn.", "Night.", "Noon."],
        }
        pairs = [
            {"qa_id": 2 * number + at, "image_id": number, "type": TELLING_TYPES[number % 6], **pair}
            for at, pair in enumerate([easy, hard])
        ]
        split = "test" if number < 6 else "train"
        images.append({"image_id": number, "filename": name, "split": split, "qa_pairs": pairs})
    write(folder / "dataset_v7w_telling.json", {"images": images})
    return folder


def pointing(folder):
    """One image of four stripes. The last box reaches past the edge, and the boxes' names mislead."""
    image = Image.new("RGB", (400, 100))
    for at, colour in enumerate([*COLOURS, "grey"]):
        image.paste(colour, (100 * at, 0, 100 * at + 100, 100))
    (folder / "images").mkdir(parents=True, exist_ok=True)
    image.save(folder / "images" / "v7w_99.jpg")
    boxes = [
        {"box_id": 70 + at, "name": "red", "x": 100 * at + 5, "y": 0, "width": 99, "height": 99} for at in range(4)
    ]
    pairs = [
        {
            "qa_id": 100 + at,
            "image_id": 99,
            "type": "which",
            "question": f"Which stripe is {colour}?",
            "answer": 70 + at,
            "multiple_choices": [70 + other for other in range(4) if other != at],
        }
        for at, colour in enumerate(COLOURS)
    ]
    images = [{"image_id": 99, "filename": "v7w_99.jpg", "split": "test", "qa_pairs": pairs}]
    write(folder / "dataset_v7w_pointing.json", {"images": images, "boxes": boxes})
    return folder


def memexqa(folder):
    """Two albums. Questions 1 to 3 are the test ids, and photo 22 is missing."""

    def album(number, title, when, captions):
        return {
            "album_id": str(number),
            "album_title": title,
            "album_description": "<a href='x'>Tom &amp; Ann</a>",
            "album_when": when,
            "album_where": None,
            "photo_ids": [f"{number}1", f"{number}2"],
            "photo_titles": ["", ""],
            "photo_captions": captions,
            "photo_tags": ["", ""],
        }

    def question(number, text, options, answer, evidence):
        return {
            "question_id": number,
            "question": text,
            "answer": answer,
            "multiple_choices_4": options,
            "album_ids": ["1", "2"],
            "evidence_photo_ids": [evidence],
            "flickr_user_id": "someone",
        }

    albums = [
        album(1, "Zoo", "on May 04 2007", ["we saw a lion", "we ate pizza"]),
        album(2, "Wedding", "on June 09 2008", ["the bride danced", "the band played jazz"]),
    ]
    days = ["May 04 2007", "June 09 2008", "May 09 2001", "June 04 2002"]
    questions = [
        question(1, "What did the band play?", ["Rock", "Polka", "Jazz", "Folk"], "Jazz", "22"),
        question(2, "When did the bride dance?", days, days[1], "21"),
        question(3, "Where did we see a lion?", ["Park", "Wedding", "Farm", "Zoo"], "Zoo", "11"),
        question(4, "Who danced?", ["The chef", "The bride", "A clown", "The mayor"], "The bride", "21"),
    ]
    write(folder / "album_info.json", albums)
    write(folder / "qas.json", questions)
    (folder / "test_question.ids").write_text("1\n2\n3\n")
    for name in ("photos/11.jpg", "photos/deep/er/12.JPG", "other/21_0f5aacacbf_o.jpg"):
        paint(folder / name, "grey")
    return folder


def vqa(folder, split="val"):
    paint(folder / "images" / f"COCO_{split}2014_000000000042.jpg", "red")
    asked = [{"image_id": 42, "question_id": number, "question": "What is it?"} for number in (1, 2)]
    answers = [
        {"question_id": 1, "multiple_choice_answer": "red"},
        {"question_id": 2, "multiple_choice_answer": "red wall"},
    ]
    write(folder / f"OpenEnded_mscoco_{split}2014_questions.json", {"questions": asked})
    write(folder / f"mscoco_{split}2014_annotations.json", {"annotations": answers})
    return folder


def aokvqa(folder):
    paint(folder / "val2017" / "000000000042.jpg", "blue")
    asked = {"question_id": "a", "image_id": 42, "question": "Colour?", "choices": COLOURS, "correct_choice_idx": 2}
    write(folder / "aokvqa_v1p0_val.json", [asked])
    return folder


def cocoqa(folder):
    """Its files are saved as Windows would."""
    columns = {"questions": ["what colour is it"] * 2, "answers": ["red", "paint"], "types": ["2", "0"]}
    for split, images in (("train", ["42", "43"]), ("test", ["42", "42"])):
        (folder / split).mkdir(parents=True)
        for name, lines in {**columns, "img_ids": images}.items():
            (folder / split / f"{name}.txt").write_text("\n".join([*lines, "", ""]), "utf-8-sig", newline="\r\n")
    for image in (42, 43):
        paint(folder / "val2014" / f"COCO_val2014_{image:012}.jpg", "red")
    return folder


def wordnet(folder):
    """Thing covers colour and paint, and colour covers red."""
    folder.mkdir()
    (folder / "index.noun").write_text("  1 A licence\npaint n 1 1 @ 1 0 04\nred n 1 1 @ 1 0 03\n")
    senses = ["01 03 n 01 thing 0 000", "02 07 n 01 colour 0 001 @ 01 n 0000", "03 07 n 01 red 0 001 @ 02 n 0000"]
    lines = [*senses, "04 06 n 01 paint 0 001 @ 01 n 0000"]
    (folder / "data.noun").write_text("".join(f"{line} | a gloss @ 03\n" for line in lines))
    return folder
