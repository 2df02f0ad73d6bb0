from review.services.evidence import weigh_missed_work
from studies.background import sweep

sweep(every=300)(weigh_missed_work)
