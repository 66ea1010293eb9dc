"""Labs that were begun in version 0.1.0 move onto today's, whose cells are in another order."""

import json

import pytest
from courses import released
from student import Student, first_kit, first_release, name_of, texts_in

LABS = "tp2-perceptron", "tp6-clustering"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_answers_stay_and_the_rest_is_todays(tmp_path, language):
    course, ada = released(tmp_path / "ml", *LABS, language=language), Student(tmp_path / "ada")
    old = first_kit(ada.home / "old", *LABS, language=language)
    blank = {name: texts_in(old / name_of(name)) for name in LABS}
    for name in LABS:
        (old / name_of(name)).write_text(json.dumps(first_release(name, language, is_solved=True)))
    ada.prepare(kit := ada.download(course, *LABS))
    for name in LABS:
        answers = dict(texts_in(old / name_of(name)).items() - blank[name].items())
        today = texts_in(kit / name_of(name))
        assert len(answers) > 5
        assert [*texts_in(ada.path(name)).items()] == [*(today | answers).items()]
