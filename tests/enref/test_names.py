import io

import pytest

from enref.augmentation import read_names
from enref.errors import InputError
from enref.names import NamePool, fold, name_gender, world_names
from enref.splits import SPLITS
from enref.tokens import words_of

LIST = "name,sex,count\nAmara,F,1200\nAmara,M,30\nTobias,M,800\nZoé,F,90\n"
POOL = NamePool(("Amara", "Zoé"), ("Tobias",))


def read(text):
    return read_names(io.BytesIO(text.encode()), "names.csv")


def test_train_alone_draws_on_ten_thousand_single_words():
    train = world_names().part("train")
    assert len(train) >= 10_000
    assert all(words_of(name) == [name] for name in train.female + train.male)


def test_the_splits_share_no_name():
    parts = [world_names().part(split) for split in SPLITS]
    names = [fold(name) for part in parts for name in part.female + part.male]
    assert len(names) == len(set(names)) == len(world_names())


def test_a_short_list_has_names_for_every_split():
    pool = NamePool(world_names().female[:5], world_names().male[:5])
    assert [len(pool.part(split)) for split in SPLITS] == [6, 2, 2]


def test_words_places_and_kinship_are_not_drawn():
    drawn = set(world_names().female + world_names().male)
    assert not drawn & {"Will", "May", "Paris", "Hope", "Mom", "Nana"}
    assert [name_gender(word) for word in ("WILL", "zoé", "come")] == ["male", "female", None]


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        "\ufeffOur names\r\n\r\n" + LIST.replace(",", ";").replace("1200", "1.200"),
        LIST.upper().replace("SEX", "Gender").replace(",F", ",female").replace("800", "800.0"),
        LIST + "Will,M,9\nParis,F,9\nMary Ann,F,9\nRiley,F,5\nRiley,M,5\nNoor,U,3\n",
    ],
)
def test_a_list_gives_its_usable_names_however_it_was_saved(text):
    assert read(text) == POOL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Amara\nTobias\n", "line 1: a header row must name the columns name, gender"),
        (LIST + "Ida,2,5\n", "line 6: the gender '2' is not F, M or U"),
        (LIST + "Ida,F,0.25\n", "line 6: the count '0.25' is no whole number"),
        ("name,gender\nWill,M\n", "names.csv: no name is usable"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_us_birth_names_are_read_without_their_placeholders(shared_data):
    with (shared_data / "names" / "ssa_names_1880_2024.csv").open("rb") as stream:
        pool = read_names(stream)
    assert len(pool) > 90_000
    assert "James" in pool.male
    placeholders = {"Unknown", "Baby", "Infant", "Male", "My", "You", "So", "In", "Austin"}
    assert not placeholders & {*pool.female, *pool.male}
