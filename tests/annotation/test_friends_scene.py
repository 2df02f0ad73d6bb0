import enref
from annotation.models import Revision
from enref.checks import check_annotation
from releases.services.imports import import_conversations
from tests.support.annotating import annotate


def test_a_crowded_scene_can_be_corrected_and_keeps_its_words(cast, shared_data):
    scenes = list(enref.read(shared_data / "friends" / "character-identification-dev.json"))
    assert [f for s in scenes for f in check_annotation(s) if f.severity == "error"] == []
    scene = max(scenes, key=lambda found: len(found.participants))
    import_conversations(cast.study, [scene], name="friends", annotations="suggestions")
    corrected = scene.with_references(
        [reference.replace(members=reference.members[:2]) for reference in turn.references]
        for turn in scene.turns
    )
    assert len(scene.participants) > 6
    assert corrected != scene

    annotate(cast.worker, corrected)
    stored = Revision.objects.get(author=cast.worker).document
    assert set(stored.references()) == set(corrected.references())
    assert [turn.words for turn in stored.turns] == [turn.words for turn in scene.turns]
