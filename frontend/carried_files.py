"""A small upload travels in its preview's form, so the server keeps nothing meanwhile."""

import io
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core import signing

from enref.errors import EnrefError

#: For the form's other fields.
_SPARE_BYTES = 500_000


class _Packing:
    """JSON cannot hold a workbook's bytes."""

    def dumps(self, obj: Any) -> bytes:
        return msgspec.msgpack.encode(obj)

    def loads(self, data: bytes) -> Any:
        return msgspec.msgpack.decode(data)


def seal(file: IO[bytes], name: str, *, salt: str) -> str:
    file.seek(0)
    sealed = signing.dumps([name, file.read()], salt=salt, serializer=_Packing, compress=True)
    if len(sealed) + _SPARE_BYTES > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise EnrefError(f"{name} is too large to preview. Save it as CSV.", code="too_large")
    return sealed


def unseal(sealed: str, *, salt: str) -> tuple[IO[bytes], str]:
    try:
        name, content = signing.loads(sealed, salt=salt, serializer=_Packing)
    except (signing.BadSignature, msgspec.DecodeError):
        raise EnrefError(
            "The file did not arrive whole. Upload it again.", code="upload_damaged"
        ) from None
    return io.BytesIO(content), name
