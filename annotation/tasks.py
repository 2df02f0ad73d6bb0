from annotation.services import preview
from studies.background import sweep


@sweep(every=3600)
def discard_old_previews() -> None:
    preview.discard_old_previews()
