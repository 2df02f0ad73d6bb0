"""No text of a release lets a reader reach a person, join the study or claim its pay."""

import pytest
from click.testing import CliRunner

from collector.desk.reading import Sheet
from collector.desk.services import content_of
from corpus.models import Chat
from enref.attributes import Attribute
from releases.dataset import archive
from releases.gathering.masking import Masking
from releases.services import releases
from releases.services.statements import change_statement
from scenarios.models import ScenarioVersion
from server.cli import main
from stewardship.settings.sections import Desk
from studies.models import EntrySettings, Role, Study
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.crowd import code_for
from tests.support.finished_study import FinishedStudy
from tests.support.questionnaires import QUESTIONS, ask
from tests.support.releases import card_of, export, files_of
from tests.support.scheme import set_scheme


def test_every_text_of_the_method_is_masked_and_the_study_can_be_set_up_again(
    cast, tmp_path, monkeypatch
):
    code = "SECRET42"
    told = f"{code} pi@uni.example.org"
    asked = [QUESTIONS[0] | {"text": told}, *QUESTIONS[1:]]
    monkeypatch.setattr("tests.support.finished_study.ask", lambda s: ask(s, questions=asked))
    study = FinishedStudy(cast, pairs=1).study
    study.members.exclude(participant_id="").first().visits.update(code=code)
    choices = ["pi@uni.example.org", "me@uni.example.org"]
    ask(study, "end", [QUESTIONS[0] | {"choices": choices}], title=told, introduction=told)
    study.role_kinds.create(key="guide", name=told, partner_description=told)
    Desk.of(study).but(replies=[told]).store(study)
    sheet = Sheet(["name", "phone"], [[code], ["01223 350688"]])
    study.desk_tables.create(name="Inns", **content_of(sheet)._asdict())
    ScenarioVersion.objects.update(summary=told, topics=[told])
    set_scheme(study, attributes=[Attribute("generic", label=told, description=told)])
    key, today = EntrySettings.of(study).key, code_for(study, "completed")
    Study.objects.update(name=told, description=f"{told} {key} {today}")
    change_statement(study, {"contact": f"desk@lab.example.org {code}"})
    study.refresh_from_db()

    release = export(study)

    files = files_of(release)
    secrets = [text.encode() for text in (code, key, today, "@uni.example")]
    assert [(name, s) for name, data in files.items() for s in secrets if s in data] == []
    assert b"desk@lab.example.org" in files["README.md"]
    assert b"01223 350688" in files["method/study/tables/inns.csv"]
    with releases.open_archive(release) as stream:
        archive.unpack(stream, tmp_path / "out")
    folder = str(tmp_path / "out" / "method" / "study")
    result = CliRunner().invoke(main, ["study", "apply", folder, "--study", "again", "--yes"])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    "text",
    [
        *("Q597", "Q12345678", "https://www.wikidata.org/wiki/Q2345678", "10000-19999"),
        "7ce42c8218072e8c35bf992d",
    ],
)
def test_an_id_or_a_band_is_no_phone_number(cast, text):
    assert Masking(cast.study).typed(text) == text


def test_a_models_name_is_not_masked(cast):
    settings = {"model_name": "chat-20241022", "replies": ["Ring 020 7946 0018"]}
    assert Masking(cast.study).throughout(settings) == settings | {
        "replies": ["Ring xxx xxxx xxxx"]
    }


def test_typed_values_in_the_records_are_masked_and_agree_as_before(cast):
    note, remark = Attribute("note", kind="text"), Attribute("remark", of="turn", kind="text")
    set_scheme(cast.study, attributes=[note, remark])
    set_annotation_options(cast.study, double_percent=100)
    chat = cast.chat()
    for address in ("kim@example.org", "tom@example.org"):
        worker = cast.person(Role.WORKER)
        cast.study.members.filter(pk=worker.pk).update(participant_id=f"5f{worker.pk}abcdef")
        document = edited(ANNOTATED, 0, 0, attributes={"note": "Q597"})
        document = edited(document, 1, 2, attributes={"note": address})
        first, *others = document.turns
        first = first.replace(labels={"remark": f"I am 5F{worker.pk}ABCDEF, on 020 7946 0018"})
        annotate(worker, document.replace(turns=(first, *others)))
    Chat.objects.filter(pk=chat.pk).update(status="accepted")

    release = export(cast.study, records=True)

    records = files_of(release)["records/annotations.jsonl"].decode()
    assert [text for text in ("example.org", "ABCDEF", "7946 0") if text in records] == []
    assert (records.count('"Q597"'), records.count("xxx@xxxxxxx.xxx")) == (2, 2)
    # Of four values, one pair differs: 1 - 3 * 2 / (16 - 6).
    assert "| note: nominal alpha | 0.40 |" in card_of(release)
