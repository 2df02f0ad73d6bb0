from benchmarks.harness.simulated_study import Plan
from benchmarks.simulation import compare


def test_the_controls_pause_bad_workers_and_improve_the_corpus(transactional_db, shared_data):
    # No double annotation, since the one careful worker is left alone in the end.
    plan = Plan(36, 10, 40, 0, {"careful": 1, "careless": 1, "rubber_stamp": 1})
    figures = compare(shared_data, plan, seed=0)
    assert [figures[f"{habit}_paused"] for habit in plan.workers] == [0, 1, 1]
    assert figures["accepted_on"] == figures["accepted_off"] == plan.chats
    assert figures["exact_on"] > figures["exact_off"]
