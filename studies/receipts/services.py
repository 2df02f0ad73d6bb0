"""Letting one of several identical requests act, and giving its answer to the others."""

import base64
import time
import zlib
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from enref.errors import EnrefError
from studies.phrases import Repeat
from studies.receipts.models import Receipt
from studies.rows import insert, row_with, update_rows

KEPT_FOR = timedelta(days=1)
PATIENCE_SECONDS = 20


class StillUnderWay(EnrefError):
    code = "still_under_way"

    def __init__(self) -> None:
        super().__init__(Repeat.STILL_UNDER_WAY())


class Write:
    """One write, named by a secret that all its repeats share."""

    def __init__(self, secret: bytes) -> None:
        def derived(purpose: str) -> bytes:
            return salted_hmac(f"receipt {purpose}", secret, algorithm="sha256").digest()

        self._key = derived("name").hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(derived("seal")))

    def earlier_answer(self) -> bytes | None:
        """None makes the caller the one that acts, and it must then `keep` or `forget`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            receipt = row_with(Receipt, key=self._key)
            if receipt and receipt.sealed_answer:
                return zlib.decompress(self._cipher.decrypt(receipt.sealed_answer))
            if receipt is None and self._claim():
                return None
            time.sleep(0.05)
        raise StillUnderWay

    def keep(self, answer: bytes) -> None:
        sealed = self._cipher.encrypt(zlib.compress(answer)).decode()
        update_rows(Receipt, {"sealed_answer": sealed}, key=self._key)

    def forget(self) -> None:
        """It was refused or it failed, so the same request may try again."""
        Receipt.objects.filter(key=self._key).delete()

    def _claim(self) -> bool:
        try:
            with transaction.atomic():
                insert(Receipt(key=self._key))
        except IntegrityError:
            return False
        return True


def discard_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
