from benchmarks.harness.fault_clients import Receipts
from benchmarks.harness.fault_study import RATES, audit
from studies.models import PaySettings
from tests.support.annotating import annotate


def test_audit_counts_a_promise_with_no_row_as_lost_and_a_row_with_no_promise_as_doubled(cast):
    PaySettings.objects.create(study=cast.study, annotation_rate=RATES["annotation"])
    cast.chat()
    revision = annotate(cast.worker)
    kept = {revision.task_id: revision.document.reference_count}

    def faults(submits):
        found = audit(cast.study, Receipts(submits=submits))
        return found["lost"], found["doubled"]

    assert faults(kept) == (0, 0)
    # Each submit stands for a revision and a payment.
    assert faults(kept | {0: 1}) == (2, 0)
    assert faults({}) == (0, 2)
