import io
from dataclasses import replace

import pytest
from django.core.files.base import ContentFile

from enref.errors import EnrefError, InputError
from scenarios import spreadsheet
from scenarios.models import Character
from scenarios.services import ScenarioText, retire_scenario
from scenarios.spreadsheet import export_scenarios, import_scenarios
from tests.support.cast import SCENARIO, Cast, client_for

HEADER = "summary,first_name,first_gender,second_name,chats_wanted\n"


def imported(cast, content):
    data = content if isinstance(content, bytes) else content.encode()
    return import_scenarios(cast.researcher, io.BytesIO(data), "s.csv")


def stored(cast):
    scenarios = cast.study.scenarios.order_by("pk")
    return [(ScenarioText.of(s.version), s.chats_wanted, s.status) for s in scenarios]


def test_an_export_opens_in_another_study_and_leaves_its_scenarios_alone(cast):
    cast.scenario(replace(SCENARIO, summary='=1+1, said "Inès"\nto Omar'), chats_wanted=7)
    retire_scenario(cast.scenario())
    other = Cast("other")
    other.scenario(replace(SCENARIO, summary="Their own, with the same key."))
    own, table = stored(other), export_scenarios(cast.study)
    assert b"'=1+1" in table
    assert imported(other, table) == (2, 0, 0)
    assert imported(other, table) == (0, 0, 2)
    assert stored(other) == own + stored(cast)


def test_an_edited_export_makes_new_versions(cast):
    scenario = cast.scenario()
    table = export_scenarios(cast.study)
    assert imported(cast, table) == (0, 0, 1)
    assert imported(cast, table.replace(b"early", b"late")) == (0, 1, 0)
    assert ["late" in v.summary for v in scenario.versions.order_by("number")] == [False, True]


def test_a_sheet_as_people_type_it_is_understood(cast):
    imported(
        cast,
        "Our scenarios\n\nScenario;Name 1;Gender 1;Name 2;Gender 2;Topics;Chats wanted\n"
        "A move.;Kim;F;Lee; Male ;Home, work;2,0\n;;;;;;\n",
    )
    roles = Character("Kim", "female"), Character("Lee", "male")
    assert stored(cast) == [(ScenarioText("A move.", *roles, ("home", "work")), 2, "approved")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B,Kim,x,Lee,1", "gender 'x'"),
        ("B,Kim,f,Lee,1.000", "whole number"),
        ("B,Kim,f,Lee,0", "whole number"),
        ("B,Kim,f,kim,1", "different names"),
        (",Kim,f,Lee,1", "Summary"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(cast, row, cause):
    with pytest.raises(InputError, match=f"s.csv, line 3: .*{cause}"):
        imported(cast, f"{HEADER}A,Kim,f,Lee,1\n{row}")
    assert stored(cast) == []


def test_a_copied_row_that_keeps_its_key_is_refused(cast):
    cast.scenario()
    table = export_scenarios(cast.study)
    with pytest.raises(InputError, match="line 3: scenario_1 is there twice"):
        imported(cast, table + table.splitlines()[1].replace(b"early", b"late"))


def test_too_many_scenarios_are_refused(cast, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_SCENARIOS", 1)
    with pytest.raises(InputError, match="more than 1 scenarios"):
        imported(cast, f"{HEADER}A,Kim,f,Lee,1\nB,Kim,f,Lee,1")


def test_the_page_imports_explains_and_exports_for_researchers_only(cast):
    page, url = client_for(cast.researcher), "/s/trip/scenarios/csv/"
    assert "Missing: summary" in page.post(url, {"file": ContentFile(b"a,b", "s.csv")}).text
    good = ContentFile(f"{HEADER}A move.,Kim,f,Lee,".encode(), "s.csv")
    assert "1 added" in page.post(url, {"file": good}, follow=True).text
    assert "A move.,Kim,female" in page.get(f"{url}download/").text
    assert client_for(cast.author).get(f"{url}download/").status_code == 403


def test_a_changed_status_is_refused_and_not_ignored(cast):
    cast.scenario()
    with pytest.raises(EnrefError, match="is approved, but the file says retired"):
        imported(cast, export_scenarios(cast.study).replace(b"approved", b"retired"))
