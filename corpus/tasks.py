from corpus.services import lapsed_claims
from studies.jobs.registry import sweep


@sweep(every=30)
def free_the_pay_of_lapsed_claims() -> None:
    lapsed_claims.free_their_pay()
